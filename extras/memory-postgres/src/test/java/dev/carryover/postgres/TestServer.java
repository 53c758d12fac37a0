package dev.carryover.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.cli.testing.TestProcesses;
import dev.carryover.spi.Options;
import dev.carryover.store.MemoryStore;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.postgresql.ds.PGSimpleDataSource;

/// A real PostgreSQL server on the loopback interface, in a temporary directory. It is started
/// once, and stopped when the JVM exits.
public final class TestServer {
  public static final String USER = "app";
  public static final String PASSWORD = UUID.randomUUID().toString();
  public static final TestServer INSTANCE = new TestServer();

  private final Path binDirectory;
  private final Path directory;
  private final int port;

  private TestServer() {
    try {
      port = findFreePort();
      binDirectory = findBinDirectory();
      // Not under target/: the user that runs the server may have no access to the checkout.
      directory = Files.createTempDirectory("carryover-postgres");
      Files.writeString(directory.resolve("password"), PASSWORD);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    runCommand(
        (Object[])
            ("openssl req -x509 -newkey rsa:2048 -nodes -keyout server.key -out server.crt"
                    + " -subj /CN=test -addext subjectAltName=IP:127.0.0.1")
                .split(" "));
    if (isRootUser()) {
      runCommand("chown", "-R", "nobody", directory);
    }
    runPostgresProgram(
        "initdb",
        "-D",
        "data",
        "-U",
        USER,
        "--pwfile=password",
        "-A",
        "scram-sha-256",
        "-E",
        "UTF8",
        "--no-locale",
        "--no-sync");
    Runtime.getRuntime().addShutdownHook(new Thread(this::stopAndDelete));
    start();
  }

  void start() {
    String settings =
        "-c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off -c ssl=on"
            + " -c ssl_cert_file=../server.crt -c ssl_key_file=../server.key -p "
            + port;
    runPostgresProgram("pg_ctl", "start", "-D", "data", "-w", "-l", "log", "-o", settings);
  }

  /// Stops the server without a checkpoint, so that the next start runs crash recovery.
  void stopImmediately() {
    runPostgresProgram("pg_ctl", "stop", "-D", "data", "-w", "-m", "immediate");
  }

  private void stopAndDelete() {
    stopImmediately();
    runCommand("rm", "-rf", directory);
  }

  public String getUrl() {
    return "postgresql://127.0.0.1:" + port + "/postgres";
  }

  Path getCertificateFile() {
    return directory.resolve("server.crt");
  }

  /// A running PgBouncer, which is stopped on close.
  record Pooler(Process process, String url) implements AutoCloseable {
    @Override
    public void close() {
      process.destroyForcibly();
    }
  }

  /// Starts PgBouncer in transaction mode, with one server connection for all clients.
  Pooler startPooler() throws IOException {
    int poolerPort = findFreePort();
    Files.writeString(directory.resolve("users.txt"), "\"%s\" \"%s\"".formatted(USER, PASSWORD));
    Files.writeString(
        directory.resolve("pgbouncer.ini"),
        """
        [databases]
        postgres = host=127.0.0.1 port=%d
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = scram-sha-256
        auth_file = users.txt
        pool_mode = transaction
        default_pool_size = 1
        ignore_startup_parameters = extra_float_digits
        """
            .formatted(port, poolerPort));
    Process process =
        TestProcesses.createBuilder(
                directory,
                TestProcesses.createEnvironment(directory),
                createUnprivilegedCommand(Path.of("/usr/sbin/pgbouncer"), "pgbouncer.ini"))
            .start();
    assertThat(process.errorReader().lines().anyMatch(line -> line.contains("process up")))
        .as("PgBouncer has started")
        .isTrue();
    return new Pooler(process, "postgresql://127.0.0.1:" + poolerPort + "/postgres");
  }

  private static int findFreePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  public static String generateSchemaName() {
    return "test_" + UUID.randomUUID().toString().replace('-', '_');
  }

  /// Opens the store as the provider does. `extraOptions` alternates keys and values.
  MemoryStore openStore(String schema, String... extraOptions) {
    Map<String, String> options =
        new HashMap<>(
            Map.of("url", getUrl(), "user", USER, "password_env", "PW", "schema", schema));
    for (int i = 0; i < extraOptions.length; i += 2) {
      options.put(extraOptions[i], extraOptions[i + 1]);
    }
    return PostgresProvider.createStore(
        new Options("store 'postgres'", options, false),
        Map.of("PW", PASSWORD, "WRONG", "not-" + PASSWORD));
  }

  Carryover openEngine(String schema) {
    return Carryover.builder().store(openStore(schema)).build();
  }

  PGSimpleDataSource createDataSource() {
    PGSimpleDataSource dataSource = new PGSimpleDataSource();
    dataSource.setUrl("jdbc:" + getUrl());
    dataSource.setUser(USER);
    dataSource.setPassword(PASSWORD);
    return dataSource;
  }

  /// Executes `sql`, and returns the first column of each result row.
  List<String> executeSql(String sql) throws SQLException {
    List<String> firstColumnValues = new ArrayList<>();
    try (Connection connection = createDataSource().getConnection();
        Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          firstColumnValues.add(rows.getString(1));
        }
      }
    }
    return firstColumnValues;
  }

  private void runPostgresProgram(String program, String... arguments) {
    runCommand(createUnprivilegedCommand(binDirectory.resolve(program), arguments));
  }

  /// PostgreSQL and PgBouncer refuse to run as root.
  private static Object[] createUnprivilegedCommand(Path program, String... arguments) {
    List<Object> command = new ArrayList<>();
    if (isRootUser()) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
    command.add(program);
    command.addAll(List.of(arguments));
    return command.toArray();
  }

  private void runCommand(Object... command) {
    TestProcesses.runProcess(
            TestProcesses.createBuilder(
                directory, TestProcesses.createEnvironment(directory), command),
            "")
        .assertSuccess();
  }

  private static boolean isRootUser() {
    return System.getProperty("user.name").equals("root");
  }

  /// Also searches /usr/lib/postgresql, because Debian does not put the server programs on the
  /// PATH.
  private static Path findBinDirectory() {
    File[] versionDirectories = new File("/usr/lib/postgresql").listFiles();
    return Stream.concat(
            Stream.ofNullable(versionDirectories)
                .flatMap(Stream::of)
                .sorted(Comparator.reverseOrder())
                .map(version -> version.toPath().resolve("bin")),
            Stream.of(System.getenv("PATH").split(File.pathSeparator)).map(Path::of))
        .filter(candidateDirectory -> Files.isExecutable(candidateDirectory.resolve("initdb")))
        .findFirst()
        .orElseThrow(() -> new AssertionError("PostgreSQL is missing. ./test.sh installs it."));
  }
}
