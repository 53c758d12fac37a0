package dev.carryover.bench.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.StringNode;

class ScoreModelTest {
  @TempDir Path directory;

  private Map<String, String> scoreWithMockModel(String modelResponse) throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("messages.jsonl"),
            """
            {"text":"we bill in euros","repo":"a/shop","keep":true,"must":["euros"]}
            {"text":"squash before merging","repo":"a/shop","keep":true,"must":["squash"]}
            {"text":"rename the parser","repo":"a/shop","keep":false,"must":[],"sample":"random"}
            """);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          String body =
              "{\"choices\":[{\"message\":{\"content\":"
                  + StringNode.valueOf(modelResponse)
                  + "}}]}";
          exchange.getResponseBody().write(body.getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    try {
      String url = "http://127.0.0.1:" + server.getAddress().getPort();
      return ScoreModel.scoreMessages(
          LabelledMessage.readJsonLines(file),
          Map.of("backend", "ollama", "name", "m", "base_url", url));
    } finally {
      server.stop(0);
    }
  }

  @Test
  void scoreMessagesReportsPrecisionAndRecall() throws IOException {
    Map<String, String> report =
        scoreWithMockModel("{\"memories\":[{\"text\":\"We bill in euros.\",\"from\":\"u1\"}]}");
    assertThat(report.get("all")).containsPattern("precision +100.0 +recall +50.0");
    assertThat(report.get("active")).containsPattern("precision +100.0 +recall +50.0");
    assertThat(report).containsEntry("calls", "3");
  }

  @Test
  void scoreMessagesThrowsWhenModelResponseIsInvalid() {
    assertThatThrownBy(() -> scoreWithMockModel("Please log in"))
        .hasMessageContaining("refused, truncated or malformed");
  }
}
