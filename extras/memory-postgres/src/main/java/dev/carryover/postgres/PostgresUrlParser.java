package dev.carryover.postgres;

import dev.carryover.MemoryConfigException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.postgresql.ds.PGSimpleDataSource;

/// Converts the option `url`, in the form of libpq or of the JDBC driver, to a data source.
final class PostgresUrlParser {
  /// The driver's names of the libpq parameters that it would ignore.
  private static final Map<String, String> DRIVER_PARAMETER_NAMES =
      Map.of(
          "channel_binding", "channelBinding",
          "application_name", "ApplicationName",
          "connect_timeout", "connectTimeout");

  /// `socketTimeout` limits how long a call blocks if the server stops responding without closing
  /// the socket. `prepareThreshold` disables named statements, which belong to one server
  /// connection and so fail behind a transaction pooler.
  private static final Map<String, String> DEFAULT_PARAMETERS =
      Map.of(
          "ApplicationName", "carryover",
          "tcpKeepAlive", "true",
          "socketTimeout", "300",
          "prepareThreshold", "0");

  private static final Set<String> CERTIFICATE_PARAMETERS =
      Set.of("sslrootcert", "sslcert", "sslkey", "sslfactory");

  private static final String JVM_SSL_FACTORY = "org.postgresql.ssl.DefaultJavaSSLFactory";

  private PostgresUrlParser() {}

  static PGSimpleDataSource createDataSource(String url) {
    if (url.matches("(?is)[^?]*@.*|.*[?&;]password=.*")) {
      throw new MemoryConfigException(
          "The 'url' of the store 'postgres' contains credentials, which anyone with access to the"
              + " configuration could read. Remove them, and use the options 'user' and 'password_env'.");
    }
    String[] addressAndQuery = url.split("\\?", 2);
    Map<String, String> parameters =
        parseParameters(addressAndQuery.length == 1 ? "" : addressAndQuery[1]);
    selectTrustStore(parameters);
    PGSimpleDataSource dataSource = new PGSimpleDataSource();
    try {
      dataSource.setUrl(
          addressAndQuery[0].replaceFirst("(?i)^(jdbc:)?postgres(ql)?://", "jdbc:postgresql://")
              + parameters.entrySet().stream()
                  .map(parameter -> parameter.getKey() + "=" + parameter.getValue())
                  .collect(Collectors.joining("&", "?", "")));
      return dataSource;
    } catch (IllegalArgumentException _) {
      // The driver's message contains url, which may contain a secret, so it is not the cause.
      throw new MemoryConfigException(
          "The 'url' of the store 'postgres' must have the form postgresql://HOST:5432/DATABASE.");
    }
  }

  /// Returns the defaults and the still percent-encoded values of `query`, by the driver's names.
  private static Map<String, String> parseParameters(String query) {
    Map<String, String> parameters = new LinkedHashMap<>(DEFAULT_PARAMETERS);
    for (String parameter : query.split("&", -1)) {
      if (parameter.isEmpty()) {
        continue;
      }
      String[] nameAndValue = parameter.split("=", 2);
      String name = DRIVER_PARAMETER_NAMES.getOrDefault(nameAndValue[0], nameAndValue[0]);
      if (!isDriverParameter(name)) {
        throw new MemoryConfigException(
            "The 'url' of the store 'postgres' has the parameter '%s', which the JDBC driver would ignore. Correct or remove it."
                .formatted(name));
      }
      parameters.put(name, nameAndValue.length == 1 ? "" : nameAndValue[1]);
    }
    return parameters;
  }

  private static boolean isDriverParameter(String name) {
    try {
      new PGSimpleDataSource().getProperty(name);
      return true;
    } catch (SQLException _) {
      return false;
    }
  }

  /// Selects the JVM's trust store for `sslrootcert=system`, and for a verifying `sslmode` without
  /// certificate files. The driver alone reads only `~/.postgresql/root.crt`.
  private static void selectTrustStore(Map<String, String> parameters) {
    if (parameters.remove("sslrootcert", "system")) {
      // As in libpq: any public authority is trusted, so the host name must be verified.
      parameters.put("sslmode", "verify-full");
      parameters.put("sslfactory", JVM_SSL_FACTORY);
    } else if (parameters.getOrDefault("sslmode", "").equals("verify-full")
        && CERTIFICATE_PARAMETERS.stream().noneMatch(parameters::containsKey)
        && !Files.exists(Path.of(System.getProperty("user.home"), ".postgresql", "root.crt"))) {
      parameters.put("sslfactory", JVM_SSL_FACTORY);
    }
  }
}
