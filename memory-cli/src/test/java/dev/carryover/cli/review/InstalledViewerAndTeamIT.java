package dev.carryover.cli.review;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.testing.Sandbox;
import dev.carryover.io.Json;
import java.io.BufferedReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.ObjectMapper;

/// Tests what depends on the packaged command: the viewer's resources, and a hook's reduced class
/// path.
class InstalledViewerAndTeamIT {
  @Test
  void uiServesPageAtPrintedUrl(@TempDir Path tempDirectory) throws Exception {
    Sandbox sandbox = Sandbox.createInstalled(tempDirectory);
    sandbox.runCommand("remember", "缓存 lives in Redis").assertSuccess();
    Process viewerProcess =
        sandbox
            .createProcessBuilder("ui", "--json")
            .redirectOutput(ProcessBuilder.Redirect.PIPE)
            .start();
    try (BufferedReader stdout = viewerProcess.inputReader(UTF_8)) {
      URI url = URI.create(new ObjectMapper().readTree(stdout.readLine()).get("url").asString());
      HttpResponse<String> response =
          HttpClient.newHttpClient()
              .send(HttpRequest.newBuilder(url).build(), HttpResponse.BodyHandlers.ofString());
      assertThat(url.getHost()).isEqualTo("127.0.0.1");
      assertThat(response.body()).contains("缓存 lives in Redis");
    } finally {
      viewerProcess.destroy();
      viewerProcess.waitFor();
    }
  }

  @Test
  void startHookReportsTeamMemoriesAndAcceptsThemWhenTrusted(@TempDir Path tempDirectory) {
    Sandbox sandbox = Sandbox.createInstalled(tempDirectory);
    sandbox.writeFile(".carryover/team/releases.md", "Releases are on Tuesday");
    assertThat(runStartHook(sandbox, "one"))
        .contains("1 team memory is pending")
        .doesNotContain("Tuesday");

    sandbox.runCommand("team", "accept", "--trust").assertSuccess();
    sandbox.writeFile(
        ".carryover/team/releases.md", "---\ntags: [\"ops\"]\n---\nReleases are on Thursday");
    assertThat(runStartHook(sandbox, "two"))
        .contains("Thursday", "teammate")
        .doesNotContain("pending");
  }

  private static String runStartHook(Sandbox sandbox, String sessionId) {
    String payload =
        Json.serialize(
            Map.of(
                "hook_event_name",
                "SessionStart",
                "source",
                "startup",
                "session_id",
                sessionId,
                "cwd",
                sandbox.getWorkingDirectory()));
    return sandbox.withStdin(payload).runCommand("hook", "claude-code").assertSuccess().stdout();
  }
}
