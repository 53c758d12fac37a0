package dev.carryover.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.cli.home.EngineFactory;
import dev.carryover.cli.hook.HookHandler;
import dev.carryover.cli.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyncCommandTest {
  private static final String TEXT = "Prices are stored as integer cents";
  private static final String OTHER_TEXT = "Deploys happen on Tuesdays";

  @TempDir Path root;
  private Sandbox laptop;
  private Sandbox desktop;
  private Path directory;

  @BeforeEach
  void createMachines() throws IOException {
    directory = root.resolve("sync");
    laptop = createMachine("laptop");
    desktop = createMachine("desktop");
  }

  private Sandbox createMachine(String name) throws IOException {
    Sandbox sandbox = Sandbox.createInProcess(Files.createDirectory(root.resolve(name)));
    Sandbox machine = sandbox.withDirectory(sandbox.createRepository("shop"));
    machine.runGit("remote", "add", "origin", "git@example.com:ana/shop.git");
    return machine;
  }

  private static List<String> listTexts(Sandbox machine) {
    return machine.runCommand("list", "--json").getFieldValues("text");
  }

  /// Sends a hook's event, and waits for its worker.
  private static void sendEvent(Sandbox machine, String event) {
    try (Carryover engine = EngineFactory.openEngine(machine.getHome());
        HookHandler handler = HookHandler.createForServer(machine.getHome(), engine)) {
      String cwd = machine.getWorkingDirectory().toString();
      handler.handlePayload(Map.of("hook_event_name", event, "session_id", "s1", "cwd", cwd));
    }
  }

  @Test
  void projectErasureNamesOtherMachinesWhenSyncIsOn() {
    laptop.runCommand("remember", TEXT).assertSuccess();
    assertThat(laptop.runCommand("projects", "delete", ".").assertFailure())
        .doesNotContain("machine");

    laptop.runCommand("sync", directory).assertSuccess();
    assertThat(laptop.runCommand("projects", "delete", ".").assertFailure()).contains("machine");
    assertThat(laptop.runCommand("forget", "--everything").assertFailure()).contains("machine");
  }

  @Test
  void syncRunsAtSessionStartAndEndUntilSwitchedOff() {
    laptop.runCommand("sync", directory).assertSuccess();
    desktop.runCommand("sync", directory).assertSuccess();
    laptop.runCommand("remember", TEXT).assertSuccess();
    sendEvent(laptop, "SessionEnd");
    sendEvent(desktop, "SessionStart");
    assertThat(listTexts(desktop)).containsExactly(TEXT);

    desktop.runCommand("sync", "--off").assertSuccess();
    laptop.runCommand("remember", OTHER_TEXT).assertSuccess();
    assertThat(laptop.runCommand("sync", "--json").parseJson().path("sent").asInt()).isEqualTo(1);
    sendEvent(desktop, "SessionStart");
    assertThat(listTexts(desktop)).containsExactly(TEXT);
    assertThat(desktop.runCommand("sync").assertFailure()).contains("Sync is off");
  }

  @Test
  void syncAndDoctorReportMissingDirectoryWithoutRecreatingIt() throws IOException {
    laptop.runCommand("sync", directory).assertSuccess();
    Files.move(directory, root.resolve("unmounted"));

    assertThat(laptop.runCommand("sync", directory).assertFailure()).contains("is missing");
    assertThat(laptop.runCommand("doctor").stdout()).contains("carryover-sync is missing");
    assertThat(directory).doesNotExist();
  }

  @Test
  void gitMergesErasureWithConcurrentChangeOfSameFile() {
    laptop.runGit("init", "-q", "--bare", "-b", "main", root.resolve("remote.git"));
    Sandbox laptopClone = cloneSyncRepository(laptop);
    laptop.runCommand("remember", TEXT).assertSuccess();
    commitSync(laptop, laptopClone);
    laptopClone.runGit("push", "-q", "origin", "HEAD:main");
    Sandbox desktopClone = cloneSyncRepository(desktop);
    commitSync(desktop, desktopClone);
    String id = desktop.runCommand("list", "--json").getFieldValues("id").getFirst();
    desktop.runCommand("forget", id, "--yes").assertSuccess();
    commitSync(desktop, desktopClone);
    desktopClone.runGit("push", "-q", "origin", "HEAD:main");
    laptop.runCommand("remember", OTHER_TEXT).assertSuccess();
    commitSync(laptop, laptopClone);

    laptopClone.runGit("pull", "-q", "--rebase", "origin", "main");
    laptop.runCommand("sync").assertSuccess();

    assertThat(listTexts(laptop)).containsExactly(OTHER_TEXT);
    assertThat(laptopClone.runGit("grep", "-h", "\"text\""))
        .contains(OTHER_TEXT)
        .doesNotContain(TEXT);
  }

  private Sandbox cloneSyncRepository(Sandbox machine) {
    Path clone = machine.getRoot().resolve("memories");
    machine.runGit("clone", "-q", root.resolve("remote.git"), clone);
    return machine.withDirectory(clone);
  }

  private static void commitSync(Sandbox machine, Sandbox clone) {
    machine.runCommand("sync", clone.getWorkingDirectory()).assertSuccess();
    clone.runGit("add", "-A");
    clone.runGit("commit", "-qm", "Sync");
  }
}
