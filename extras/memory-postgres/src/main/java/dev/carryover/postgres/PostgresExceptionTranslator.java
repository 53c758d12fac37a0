package dev.carryover.postgres;

import dev.carryover.StoreBusyException;
import dev.carryover.StoreException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/// Converts PostgreSQL errors to exceptions whose messages state the cause and the fix.
///
/// @param serverDescription identifies the server, without credentials
record PostgresExceptionTranslator(String serverDescription, String schema) {
  StoreException translateException(SQLException failure) {
    // The message of a BatchUpdateException contains the values that were to be stored.
    SQLException e =
        failure instanceof BatchUpdateException && failure.getNextException() != null
            ? failure.getNextException()
            : failure;
    if (getSqlState(e).equals("55P03") || getSqlState(e).equals("40P01")) {
      return createBusyException(e);
    }
    // The remaining lines contain details, such as a row's values.
    String firstMessageLine = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    return new StoreException(
        formatMessage(describeCauseAndFix(e) + " (" + firstMessageLine + ")"), e);
  }

  private static String describeCauseAndFix(SQLException e) {
    if (isTlsFailure(e)) {
      return "failed the TLS handshake. Check the host name, and that the certificate's authority is in the JVM's trust store or in the file 'sslrootcert'.";
    }
    return switch (getSqlState(e)) {
      case "28000", "28P01", "08004" ->
          "rejected the credentials. Check the options 'user' and 'password_env'.";
      case "3D000" -> "has no such database. Create it, or fix the URL.";
      case "42501" -> "denied a required privilege. Make the user the owner of the schema.";
      case "42P07" ->
          "has existing tables with conflicting names. Use a dedicated schema for Carryover.";
      case "42P05", "26000" ->
          "is probably behind a transaction pooler, where named statements fail. Set the JDBC parameter prepareThreshold=0.";
      case "25006" -> "is read-only. Connect to the primary server.";
      case "53100" -> "has a full disk. Free some space; no committed data is lost.";
      case "53300" -> "has too many connections. Lower 'pool_size', or raise max_connections.";
      default ->
          isConnectionFailure(e)
              ? "cannot be reached. Nothing was changed; check that it is running, and try again."
              : e instanceof SQLTransientConnectionException
                  ? "had no pooled connection available before the timeout. Try again, or increase the pool size."
                  : "failed. Nothing was changed.";
    };
  }

  /// The driver reports a host name mismatch and an unreadable certificate file only in its
  /// message.
  private static boolean isTlsFailure(SQLException e) {
    return e.getCause() instanceof SSLException
        || (isConnectionFailure(e)
            && String.valueOf(e.getMessage()).matches("(?s).*(SSL|could not be verified).*"));
  }

  static boolean isConnectionFailure(SQLException e) {
    return getSqlState(e).startsWith("08") || getSqlState(e).startsWith("57P");
  }

  private static String getSqlState(SQLException e) {
    return Objects.requireNonNullElse(e.getSQLState(), "");
  }

  StoreBusyException createBusyException(@Nullable Throwable cause) {
    return new StoreBusyException(
        formatMessage(
            "timed out waiting for the lock of another writer. Nothing was changed; try again."),
        cause);
  }

  StoreException createUnknownCommitOutcomeException(SQLException cause) {
    return new StoreException(
        formatMessage(
            "disconnected during the commit, so the change was either fully applied or not applied. It is safe to retry."),
        cause);
  }

  StoreException createException(String problem) {
    return new StoreException(formatMessage(problem), null);
  }

  String formatMessage(String problem) {
    return serverDescription + " (schema " + schema + ") " + problem;
  }
}
