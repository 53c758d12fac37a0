package dev.carryover.cli.command;

import dev.carryover.Carryover;
import dev.carryover.MemoryException;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.Config;
import dev.carryover.cli.home.EngineFactory;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// The base class of all commands. It provides `--project`, the standard streams and a lazily
/// opened engine.
public abstract class BaseCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = "--project",
      paramLabel = "DIR",
      description = "The project directory (default: the working directory).")
  private @Nullable Path projectDirectory;

  private @Nullable Carryover engine;
  private int exitStatus;

  /// Runs the command. An exception is reported on stderr and results in exit status 1.
  protected abstract void run() throws Exception;

  @Override
  public final Integer call() throws Exception {
    try {
      run();
      return exitStatus;
    } finally {
      getTerminal().out().flush();
      if (engine != null) {
        engine.close();
      }
    }
  }

  /// Returns Carryover's data directory and the environment of this process.
  protected final CarryoverHome getHome() {
    return getContext().getHome();
  }

  /// Returns the standard streams.
  protected final Terminal getTerminal() {
    return getContext().getTerminal();
  }

  /// Returns a printer for stdout. It uses colours on a terminal, unless `NO_COLOR` is set.
  protected final Printer getStdout() {
    return new Printer(getTerminal().out(), getContext().isColorEnabled());
  }

  /// Returns a printer for stderr, for diagnostics that are not part of the result.
  protected final Printer getStderr() {
    return new Printer(getTerminal().err(), getContext().isColorEnabled());
  }

  /// Sets the exit status to 1, for a command that has already printed the error.
  protected final void markFailed() {
    exitStatus = 1;
  }

  /// Returns the engine, which the first call opens.
  protected final Carryover getEngine() {
    if (engine == null) {
      engine = EngineFactory.openEngine(getHome());
    }
    return engine;
  }

  /// Returns the directory that `--project` specifies, or empty if the option is absent.
  protected final Optional<Path> findProjectOption() {
    if (projectDirectory == null) {
      return Optional.empty();
    }
    Path directory = getHome().getWorkingDirectory().resolve(projectDirectory);
    if (!Files.isDirectory(directory)) {
      throw new MemoryException(
          "--project must be an existing directory, but was " + directory + ".");
    }
    return Optional.of(directory);
  }

  /// Returns the memory of the project at `--project`, or else at the working directory.
  protected final ProjectMemory getProjectMemory() {
    Path directory = findProjectOption().orElse(getHome().getWorkingDirectory());
    return getEngine().project(directory);
  }

  /// Returns a resolver of id prefixes for the project of [#getProjectMemory].
  protected final IdResolver createIdResolver() {
    return new IdResolver(getEngine(), getProjectMemory());
  }

  /// Runs `command` with the same streams and error handling, and returns its exit status.
  protected final int executeCommand(BaseCommand command, List<String> arguments) {
    CommandLine root = Objects.requireNonNull(spec).root().commandLine();
    // A subcommand's name must be unique.
    String name = command.getClass().getSimpleName() + root.getSubcommands().size();
    return root.addSubcommand(name, command)
        .execute(Stream.concat(Stream.of(name), arguments.stream()).toArray(String[]::new));
  }

  /// Returns the memory of `project`, and prints a warning if its configuration is invalid.
  protected final ProjectMemory openProjectMemory(Project project) {
    if (project.root().isPresent()) {
      Config config = Config.load(getHome());
      try {
        config.withProjectConfig(getHome(), project.root().get());
      } catch (MemoryException e) {
        getStderr()
            .printLine(
                project.name(),
                " is off until its configuration is fixed: ",
                String.valueOf(e.getMessage()));
      }
    }
    return getEngine().project(project.id());
  }

  /// Returns all stored projects, or the working directory's project if none is stored.
  protected final List<ProjectMemory> listAllProjects() {
    if (projectDirectory != null) {
      throw new MemoryException(
          "--all cannot be combined with --project " + projectDirectory + ". Specify only one.");
    }
    List<ProjectMemory> projects =
        getEngine().listProjects().stream().map(this::openProjectMemory).toList();
    return projects.isEmpty() ? List.of(getProjectMemory()) : projects;
  }

  /// Returns the project that `--project` specifies, or else all projects.
  protected final List<ProjectMemory> listSelectedOrAllProjects() {
    return projectDirectory == null ? listAllProjects() : List.of(getProjectMemory());
  }

  /// Throws if `CARRYOVER_OFF` is set. The commands that an agent runs inherit that variable from
  /// the agent.
  protected final void requireMemoryEnabled() {
    if (getHome().isMemoryDisabled()) {
      throw new MemoryException("Nothing was saved: CARRYOVER_OFF is set. Unset it to save.");
    }
  }

  private CommandContext getContext() {
    return (CommandContext) Objects.requireNonNull(spec).root().userObject();
  }
}
