package dev.carryover.examples;

import dev.carryover.Carryover;
import dev.carryover.ProjectMemory;
import dev.carryover.examples.CodingAgent.Action;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// Runs sessions of a [CodingAgent] with a scripted model. Each starts in a new checkout, whose
/// tests fail until a client is generated. The first session has to find the fix; the next is given
/// it.
public final class CodingAgentDemo {
  private static final String TEST_COMMAND = "sh test.sh";
  private static final String FIX_COMMAND = "sh client.sh generate";

  private CodingAgentDemo() {}

  /// Prints two sessions. It writes `memory.db` and the checkouts in a new temporary directory.
  public static void main(String[] args) throws IOException {
    Path directory = Files.createTempDirectory("coding-agent-");
    try (Carryover memory = Carryover.open(directory.resolve("memory.db"))) {
      for (String name : List.of("monday", "tuesday")) {
        System.out.println("== " + name);
        runSession(memory.project("shop"), directory.resolve(name)).forEach(System.out::println);
      }
    }
  }

  /// Runs one session in the new directory `checkout`, and returns its history.
  static List<String> runSession(ProjectMemory project, Path checkout) throws IOException {
    Files.createDirectories(checkout);
    Files.writeString(checkout.resolve("README.md"), "Run `" + FIX_COMMAND + "` after cloning.\n");
    Files.writeString(checkout.resolve("client.sh"), "touch client.js\n");
    Files.writeString(
        checkout.resolve("test.sh"),
        """
        test -f client.js || { echo "Error: Cannot find module '@shop/client'"; exit 1; }
        echo "12 tests passed"
        """);
    try (CodingAgent agent = new CodingAgent(project, checkout, CodingAgentDemo::selectAction)) {
      agent.handlePrompt("Run the tests.");
      return agent.getHistory();
    }
  }

  /// The scripted model. It runs the fix once a tool's result names it, and otherwise searches.
  private static Action selectAction(List<String> history) {
    String lastMessage = history.getLast();
    if (lastMessage.contains("tests passed")) {
      return new Action.Reply("The tests pass.");
    } else if (lastMessage.endsWith("Run the tests.")
        || lastMessage.startsWith("$ " + FIX_COMMAND)) {
      return new Action.RunCommand(TEST_COMMAND);
    }
    return lastMessage.contains(FIX_COMMAND)
        ? new Action.RunCommand(FIX_COMMAND)
        : new Action.ReadFile("README.md");
  }
}
