package dev.carryover.cli.agent.claude;

import dev.carryover.Turn;
import dev.carryover.cli.agent.Agent;
import dev.carryover.cli.agent.AgentFiles;
import dev.carryover.cli.agent.AgentSetup;
import dev.carryover.cli.agent.InstructionCollector;
import dev.carryover.cli.agent.settings.InstallTarget;
import dev.carryover.cli.agent.settings.InstallTarget.InstallScope;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.io.DirectoryListings;
import dev.carryover.io.TextFiles;
import dev.carryover.transcripts.format.AgentTranscripts;
import dev.carryover.transcripts.format.SessionHeader;
import dev.carryover.transcripts.internal.JsonObject;
import dev.carryover.transcripts.internal.TurnEmitter;
import dev.carryover.transcripts.internal.claude.ClaudeTranscripts;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// The adapter for Claude Code.
public final class ClaudeCode implements Agent {
  static final String NAME = ClaudeTranscripts.AGENT_NAME;
  static final String DISPLAY_NAME = "Claude Code";
  static final String CONFIG_DIRECTORY_VARIABLE = ClaudeTranscripts.CONFIG_DIRECTORY_VARIABLE;

  /// The scopes of the settings files, highest precedence first.
  static final List<InstallScope> SCOPES_BY_PRECEDENCE =
      List.of(InstallScope.LOCAL, InstallScope.SHARED, InstallScope.USER);

  private static final String GITDIR_PREFIX = "gitdir: ";
  private static final int MAX_MEMORY_INDEX_LINES = 200;

  /// Creates the adapter.
  public ClaudeCode() {}

  @Override
  public String getName() {
    return NAME;
  }

  @Override
  public String getDisplayName() {
    return DISPLAY_NAME;
  }

  /// The transcript may not exist yet at the first prompt, so the environment takes precedence.
  @Override
  public boolean isHeadless(
      CarryoverHome home, JsonObject payload, Supplier<Optional<SessionHeader>> header) {
    Optional<String> entryPoint = home.findVariable("CLAUDE_CODE_ENTRYPOINT");
    return entryPoint.isPresent()
        ? entryPoint.get().equals("sdk-cli")
        : Agent.super.isHeadless(home, payload, header);
  }

  /// Emits the final reply, because the `Stop` hook often runs before the reply is in the
  /// transcript.
  @Override
  public void readPayloadTurns(JsonObject payload, TurnEmitter emitter) {
    if (payload.hasStringValue("hook_event_name", "Stop")) {
      String reply = payload.getString("last_assistant_message");
      emitter
          .setSession(payload.getString("session_id"), payload.getString("cwd"), "")
          .setTimestamp(Instant.now().toString())
          .setIdScope(Turn.IdScope.PROVISIONAL)
          .emitMessage(
              "reply-" + Integer.toHexString((payload.getString("prompt_id") + reply).hashCode()),
              Turn.Act.REPLY,
              reply);
    }
  }

  @Override
  public Optional<Path> findLaunchDirectory(CarryoverHome home) {
    Optional<String> directory = home.findVariable("CLAUDE_PROJECT_DIR");
    return directory.isPresent()
        ? Optional.of(home.getWorkingDirectory().resolve(directory.get()))
        : Optional.empty();
  }

  @Override
  public void collectInstructions(
      CarryoverHome home, Path cwd, Path projectRoot, InstructionCollector collector) {
    collector.skipHtmlComments();
    boolean hasClaudeMd = false;
    for (Path directory = cwd; directory != null; directory = directory.getParent()) {
      hasClaudeMd |= collector.addFileWithImports(directory.resolve("CLAUDE.md"));
      collector.addFileWithImports(directory.resolve("CLAUDE.local.md"));
      collectConfigDirectoryInstructions(directory.resolve(".claude"), collector);
    }
    if (!hasClaudeMd && !cwd.resolve(".claude/CLAUDE.md").toFile().exists()) {
      collector.addFile(cwd.resolve("AGENTS.md"));
    }
    collectConfigDirectoryInstructions(ClaudeTranscripts.getConfigDirectory(home), collector);
    Optional<Path> memoryDirectory = ClaudeAutoMemory.findDirectory(home, projectRoot);
    if (memoryDirectory.isPresent()) {
      collector.addFirstLines(memoryDirectory.get().resolve("MEMORY.md"), MAX_MEMORY_INDEX_LINES);
    }
  }

  private static void collectConfigDirectoryInstructions(
      Path directory, InstructionCollector collector) {
    if (directory.toFile().isDirectory()) {
      collector.addFileWithImports(directory.resolve("CLAUDE.md"));
      for (Path ruleFile : DirectoryListings.listFiles(directory.resolve("rules"), 3, ".md")) {
        collector.addFileWithImports(ruleFile);
      }
    }
  }

  /// Returns the main checkout if `projectRoot` is a worktree, and otherwise `projectRoot`. The
  /// agent keys its project data by this directory.
  static Path findMainCheckout(Path projectRoot) {
    Path gitFile = projectRoot.resolve(".git");
    String gitFileText = gitFile.toFile().isFile() ? TextFiles.readText(gitFile) : "";
    int end = gitFileText.lastIndexOf("/.git/worktrees/");
    return gitFileText.startsWith(GITDIR_PREFIX) && end > 0
        ? projectRoot.resolve(gitFileText.substring(GITDIR_PREFIX.length(), end)).normalize()
        : projectRoot;
  }

  @Override
  public AgentTranscripts getTranscripts(CarryoverHome home) {
    return new ClaudeTranscripts(home);
  }

  /// A fork can copy any session. Neither its payloads nor its transcript name the parent.
  @Override
  public List<String> listPossibleForkParents(CarryoverHome home) {
    return getTranscripts(home).listFiles().stream()
        .map(file -> file.getFileName().toString())
        .map(name -> name.substring(0, name.lastIndexOf('.')))
        .toList();
  }

  @Override
  public Path getHookFile(InstallTarget target) {
    return getSettingsFile(target);
  }

  /// The agent loads hooks from its launch directory, and local-scope hooks also from the roots of
  /// the worktree and of the main checkout.
  @Override
  public List<Path> listHookDirectories(CarryoverHome home, InstallScope scope, Path cwd) {
    Path launchDirectory = findLaunchDirectory(home).orElse(cwd);
    if (scope != InstallScope.LOCAL) {
      return List.of(launchDirectory);
    }
    Path projectRoot = AgentFiles.listAncestorsInRepository(launchDirectory).getLast();
    return List.of(launchDirectory, projectRoot, findMainCheckout(projectRoot));
  }

  @Override
  public AgentSetup createSetup() {
    return new ClaudeSetup();
  }

  static Path getSettingsFile(InstallTarget target) {
    return target
        .resolveConfigDirectory(ClaudeTranscripts.getConfigDirectory(target.home()), ".claude")
        .resolve(target.scope() == InstallScope.LOCAL ? "settings.local.json" : "settings.json");
  }
}
