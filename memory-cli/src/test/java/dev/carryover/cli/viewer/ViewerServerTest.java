package dev.carryover.cli.viewer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.Status;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.Config;
import dev.carryover.cli.home.EngineFactory;
import dev.carryover.cli.home.ErrorLog;
import dev.carryover.cli.review.UserFixture;
import dev.carryover.cli.testing.Sandbox;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Tests access control and status codes with raw HTTP requests to a server that each test starts.
class ViewerServerTest {
  private UserFixture user;
  private ViewerServer server;
  private URI baseUrl;
  private String hostHeader;

  @BeforeEach
  void startServer(@TempDir Path tempDirectory) {
    user = new UserFixture(Sandbox.createInProcess(tempDirectory));
    startServerWithEngine(user.getEngine());
  }

  private void startServerWithEngine(Carryover engine) {
    server = createServer(engine);
    baseUrl = URI.create(server.getUrl());
    hostHeader = "Host: " + baseUrl.getAuthority();
  }

  private ViewerServer createServer(Carryover engine) {
    return ViewerServer.start(
        user.getSandbox().getHome(), engine, user.getSandbox().getWorkingDirectory(), 0);
  }

  @AfterEach
  void stopServer() {
    server.close();
    user.close();
  }

  private String sendRequest(String method, String path, String... headers) throws IOException {
    try (Socket socket = new Socket(baseUrl.getHost(), baseUrl.getPort())) {
      String requestHead = method + " " + path + " HTTP/1.1\r\n" + String.join("\r\n", headers);
      socket
          .getOutputStream()
          .write((requestHead + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @Test
  void getReturnsForbiddenWhenTokenHostOrOriginIsWrong() throws IOException {
    user.addMemory("Use pnpm");
    String pagePath = baseUrl.getPath() + "memories";
    assertThat(sendRequest("GET", pagePath, hostHeader))
        .startsWith("HTTP/1.1 200")
        .contains("Use pnpm", "default-src 'none'", "frame-ancestors 'none'", "no-store");
    assertThat(
            List.of(
                sendRequest("GET", "/", hostHeader),
                sendRequest("GET", "/memories", hostHeader),
                sendRequest("GET", "/" + "0".repeat(32) + "/memories", hostHeader),
                sendRequest("GET", pagePath, "Host: rebound.example:" + baseUrl.getPort()),
                sendRequest("GET", pagePath, "Host: 127.0.0.1.example"),
                sendRequest("GET", pagePath, hostHeader, "Origin: http://other.example")))
        .allSatisfy(response ->
            assertThat(response)
                .startsWith("HTTP/1.1 403")
                .doesNotContain("pnpm", baseUrl.getPath()));
  }

  @Test
  void actionExecutesOnlyWhenPostedFromSameOrigin() throws IOException {
    String id = user.addMemory("Use pnpm");
    String archivePath = baseUrl.getPath() + formatArchivePath(id) + "&returnUrl=//other.example/";
    assertThat(sendRequest("GET", archivePath, hostHeader)).startsWith("HTTP/1.1 404");
    assertThat(sendRequest("POST", archivePath, hostHeader)).startsWith("HTTP/1.1 403");
    assertThat(sendRequest("POST", archivePath, hostHeader, "Origin: null"))
        .startsWith("HTTP/1.1 403");
    assertThat(sendRequest("POST", archivePath, hostHeader, "Origin: http://127.0.0.1:1"))
        .startsWith("HTTP/1.1 403");
    assertThat(user.getMemory(id).status()).isEqualTo(Status.ACTIVE);

    assertThat(
            sendRequest(
                "POST", archivePath, hostHeader, "Origin: http://" + baseUrl.getAuthority()))
        .contains("\"memories?result=1\"");
    assertThat(user.getMemory(id).status()).isEqualTo(Status.ARCHIVED);
  }

  @Test
  void oneTimeUrlRedirectsOnceAndTokenDiffersPerServer() throws IOException {
    String oneTimePath = URI.create(server.getOneTimeUrl()).getPath();
    assertThat(sendRequest("GET", oneTimePath, hostHeader))
        .contains("Location: " + baseUrl.getPath());
    assertThat(sendRequest("GET", oneTimePath, hostHeader)).startsWith("HTTP/1.1 403");
    try (ViewerServer secondServer = createServer(user.getEngine())) {
      assertThat(URI.create(secondServer.getUrl()).getPath()).isNotEqualTo(baseUrl.getPath());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "GET,  ../layout.html,          No page",
    "GET,  memory?id=k3f9a2bd,      k3f9a2bd",
    "GET,  memories?project=absent, No project",
    "POST, overview,                No action",
    "POST, undo?result=7,           no longer be undone"
  })
  void requestReturnsNotFoundWhenResourceIsUnknown(
      String method, String path, String expectedMessage) throws IOException {
    assertThat(sendAuthorizedRequest(method, path))
        .startsWith("HTTP/1.1 404")
        .contains(expectedMessage);
  }

  @Test
  void requestReturnsBadRequestWhenFieldIsInvalid() throws IOException {
    assertThat(sendAuthorizedRequest("GET", "memories?kind=%3Cb%3E"))
        .startsWith("HTTP/1.1 400")
        .contains("&#39;&lt;b&gt;");
  }

  @Test
  void actionReturnsServiceUnavailableWhileStoreIsLocked() throws IOException, SQLException {
    String archivePath = formatArchivePath(user.addMemory("Use pnpm"));
    CarryoverHome home = user.getSandbox().getHome();
    server.close();
    // A short-lived engine has a short lock timeout.
    try (Carryover engine =
            EngineFactory.createBuilder(home, Config.load(home)).shortLived().build();
        Connection connection = connectToStore();
        Statement statement = connection.createStatement()) {
      startServerWithEngine(engine);
      statement.execute("BEGIN IMMEDIATE");
      assertThat(sendAuthorizedRequest("POST", archivePath)).startsWith("HTTP/1.1 503");

      statement.execute("ROLLBACK");
      assertThat(sendAuthorizedRequest("POST", archivePath)).startsWith("HTTP/1.1 200");
    }
  }

  @Test
  void requestReturnsInternalErrorAndLogsWhenStoreFails() throws IOException, SQLException {
    user.addMemory("Use pnpm");
    try (Connection connection = connectToStore();
        Statement statement = connection.createStatement()) {
      statement.execute("DROP TABLE memory");
    }
    Path logFile = ErrorLog.getFile(user.getSandbox().getHome());

    assertThat(sendAuthorizedRequest("GET", "memories"))
        .startsWith("HTTP/1.1 500")
        .contains(logFile.toString());
    assertThat(logFile).content().contains("no such table");
  }

  @Test
  void requestReturnsInternalErrorWhenProjectConfigIsInvalid() throws IOException {
    user.getSandbox().writeFile(".carryover/config.json", "{");
    assertThat(sendAuthorizedRequest("GET", "memories"))
        .startsWith("HTTP/1.1 500")
        .contains("config.json");
  }

  @Test
  void uiFailsWhenPortIsInUse() {
    assertThat(user.runCommand("ui", "--port", baseUrl.getPort()).assertFailure())
        .contains("another --port");
  }

  @Test
  void actionIsRejectedWhenVersionIsMissingOrOutdated() throws IOException {
    String id = user.addMemory("Use pnpm");
    assertThat(sendAuthorizedRequest("POST", "archive?memory=" + id)).startsWith("HTTP/1.1 400");
    for (String action :
        List.of("archive?", "forget?", "promote?", "resolve?resolution=archive&")) {
      assertThat(sendAuthorizedRequest("POST", action + "memory=" + id + ":0"))
          .startsWith("HTTP/1.1 409");
    }
    assertThat(user.getMemory(id).status()).isEqualTo(Status.ACTIVE);
  }

  private String formatArchivePath(String id) {
    return "archive?memory=" + MemorySelection.formatValue(List.of(user.getMemory(id)));
  }

  private String sendAuthorizedRequest(String method, String path) throws IOException {
    return sendRequest(
        method, baseUrl.getPath() + path, hostHeader, "Origin: http://" + baseUrl.getAuthority());
  }

  private Connection connectToStore() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:sqlite:" + user.getSandbox().getHome().getDatabaseFile());
  }
}
