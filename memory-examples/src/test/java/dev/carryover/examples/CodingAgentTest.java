package dev.carryover.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.ProjectMemory;
import dev.carryover.examples.CodingAgent.Action;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CodingAgentTest {
  @TempDir private Path directory;

  @Test
  void secondSessionReceivesFixWithFailure() throws IOException {
    try (Carryover memory = Carryover.open(directory.resolve("memory.db"))) {
      ProjectMemory shop = memory.project("shop");

      List<String> first = CodingAgentDemo.runSession(shop, directory.resolve("monday"));
      List<String> second = CodingAgentDemo.runSession(shop, directory.resolve("tuesday"));

      assertThat(first).asString().contains("after cloning").doesNotContain("carryover-memory");
      assertThat(second.get(2))
          .containsSubsequence("Cannot find module", "<carryover-memory>", "sh client.sh generate");
      assertThat(second).endsWith("The tests pass.").asString().doesNotContain("after cloning");
    }
  }

  @Test
  void writeFileAddsPathToHandoff() throws IOException {
    Iterator<Action> actions =
        List.<Action>of(new Action.WriteFile("cart.js", "// total"), new Action.Reply("Done."))
            .iterator();
    try (Carryover memory = Carryover.open(directory.resolve("memory.db"));
        CodingAgent agent =
            new CodingAgent(memory.project("shop"), directory, _ -> actions.next())) {
      agent.handlePrompt("Add the cart.");

      assertThat(directory.resolve("cart.js")).hasContent("// total");
      assertThat(memory.project("shop").journal().listSessions(0, 1).getFirst().handoff().files())
          .containsExactly("cart.js");
    }
  }
}
