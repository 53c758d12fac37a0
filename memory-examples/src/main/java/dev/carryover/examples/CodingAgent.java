package dev.carryover.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.ProjectMemory;
import dev.carryover.ToolCall;
import dev.carryover.Turn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/// One session of a coding agent, with a memory of earlier sessions. Its tools run whatever the
/// model asks for, without a sandbox.
public final class CodingAgent implements AutoCloseable {
  /// A model's next step.
  public sealed interface Action {
    /// Runs `command` in a shell.
    record RunCommand(String command) implements Action {}

    /// Reads the file at `path`.
    record ReadFile(String path) implements Action {}

    /// Writes `content` to the file at `path`.
    record WriteFile(String path, String content) implements Action {}

    /// Ends the turn with `text`.
    record Reply(String text) implements Action {}
  }

  /// A language model, or a script in its place.
  @FunctionalInterface
  public interface Model {
    /// Returns the step that follows `history`.
    Action selectAction(List<String> history);
  }

  private final ProjectMemory memory;
  private final Path directory;
  private final Model model;
  private final String session = UUID.randomUUID().toString();
  private final List<String> history = new ArrayList<>();

  /// Starts a session in `directory`, whose history begins with the project's brief.
  public CodingAgent(ProjectMemory memory, Path directory, Model model) {
    this.memory = memory;
    this.directory = directory;
    this.model = model;
    history.add(memory.brief(session).markdown());
  }

  /// Runs the model and its tool calls until it replies to `prompt`, and returns the reply.
  public String handlePrompt(String prompt) throws IOException {
    history.add(memory.contextFor(session, prompt).markdown() + prompt);
    memory.capture(List.of(Turn.user(session, prompt)));
    while (true) {
      switch (model.selectAction(List.copyOf(history))) {
        case Action.RunCommand(String command) -> history.add(runCommand(command));
        case Action.ReadFile(String path) -> history.add(readFile(path));
        case Action.WriteFile(String path, String content) -> history.add(writeFile(path, content));
        case Action.Reply(String text) -> {
          history.add(text);
          memory.capture(List.of(Turn.assistant(session, text)));
          return text;
        }
      }
    }
  }

  private String runCommand(String command) throws IOException {
    Process process =
        new ProcessBuilder("sh", "-c", command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    int exitCode = process.onExit().join().exitValue();

    String result = "$ " + command + "\n" + output;
    if (exitCode == 0) {
      memory.journal().append(List.of(Turn.command(session, command)));
    } else {
      memory.journal().append(List.of(Turn.failure(session, command, output)));
      result += memory.buildFailureContext(session, output).markdown();
    }
    return result + memory.buildToolContext(session, ToolCall.command(command)).markdown();
  }

  private String readFile(String path) throws IOException {
    return Files.readString(directory.resolve(path))
        + memory.buildToolContext(session, ToolCall.read(path)).markdown();
  }

  private String writeFile(String path, String content) throws IOException {
    Files.writeString(directory.resolve(path), content);
    memory.journal().append(List.of(Turn.edit(session, path, content)));
    return "Wrote " + path + memory.buildToolContext(session, ToolCall.change(path)).markdown();
  }

  /// Returns the brief, the messages and the tool results, as the model receives them.
  public List<String> getHistory() {
    return List.copyOf(history);
  }

  @Override
  public void close() {
    memory.journal().end(session);
  }
}
