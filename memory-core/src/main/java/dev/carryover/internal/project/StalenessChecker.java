package dev.carryover.internal.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.Kind;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Scope;
import dev.carryover.internal.util.Diagnostics;
import dev.carryover.text.PathScanner;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Checks memories against the project's directory: the files, scripts and identifiers that they
/// reference, and the branch that they were created on.
public final class StalenessChecker {
  private static final Pattern SCRIPT_COMMAND =
      Pattern.compile("\\b(?:(?:npm|pnpm|yarn|bun)(?: run)?|make|just) ([\\w:.-]*\\w)");
  private static final List<String> SCRIPT_FILES = List.of("package.json", "Makefile", "justfile");
  private static final String SCRIPT_PREFIX = "the script ";
  private static final String IDENTIFIER_PREFIX = "the identifier ";
  private static final Set<String> TRUNK_BRANCHES =
      Set.of(Checkout.NO_BRANCH, "HEAD", "main", "master", "trunk", "develop");
  private static final int GIT_TIMEOUT_SECONDS = 5;

  private final ProjectContext context;
  private final Map<String, Boolean> existenceByName = new HashMap<>();
  private final ProjectFileScanner.Budget budget;
  private @Nullable ProjectFileScanner scanner;

  /// An instance caches each lookup, so it must be short-lived. It reads few files, as a hook
  /// requires; an identifier that is beyond that limit retains its state.
  public StalenessChecker(ProjectContext context) {
    this(context, ProjectFileScanner.Budget.INTERACTIVE);
  }

  private StalenessChecker(ProjectContext context, ProjectFileScanner.Budget budget) {
    this.context = context;
    this.budget = budget;
  }

  /// Returns a checker that reads enough files for the globs of a large project.
  public static StalenessChecker createThorough(ProjectContext context) {
    return new StalenessChecker(context, ProjectFileScanner.Budget.BACKGROUND);
  }

  /// Returns `memory` marked with the existing files, scripts and identifiers that it references,
  /// and with `branch` if it describes the code of a non-trunk branch.
  public Memory markReferences(Memory memory, String branch) {
    Memory.Builder builder = memory.toBuilder().removeMark(Mark.NAMES).removeMark(Mark.MISSING);
    if (context.getProject().root().isEmpty() || memory.scope() == Scope.USER) {
      return builder.build();
    }
    List<String> names = new ArrayList<>(PathScanner.findPaths(memory.text()));
    SCRIPT_COMMAND
        .matcher(memory.text())
        .results()
        .forEach(script -> names.add(SCRIPT_PREFIX + script.group(1)));
    List<String> existingNames = names.stream().distinct().filter(this::referenceExists).toList();
    if (!existingNames.isEmpty()) {
      builder.mark(Mark.NAMES, String.join("\n", existingNames));
    }
    if (!TRUNK_BRANCHES.contains(branch)
        && memory.kind() != Kind.PREFERENCE
        && memory.kind() != Kind.REFERENCE
        && context
            .findCheckout()
            .filter(checkout -> !checkout.readDefaultBranch().equals(branch))
            .isPresent()) {
      builder.mark(Mark.BRANCH, branch);
    }
    return addIdentifiers(builder.build());
  }

  /// Returns `memory` with the identifiers that it quotes and that are now in the files of its
  /// paths added to its references. An identifier that was never there cannot become missing.
  public Memory addIdentifiers(Memory memory) {
    if (memory.paths().isEmpty()
        || memory.scope() == Scope.USER
        || context.getProject().root().isEmpty()) {
      return memory;
    }
    Set<String> names = new LinkedHashSet<>(listNames(memory, Mark.NAMES));
    for (String identifier : Identifiers.findIdentifiers(memory.text())) {
      if (!names.contains(IDENTIFIER_PREFIX + identifier)
          && searchIdentifier(identifier, memory.paths()) == Presence.PRESENT) {
        names.add(IDENTIFIER_PREFIX + identifier);
      }
    }
    return withNames(memory, Mark.NAMES, names);
  }

  /// Returns `memory`, whose paths have changed, with only the identifiers of its new paths.
  public Memory resetIdentifiers(Memory memory) {
    for (Mark mark : List.of(Mark.NAMES, Mark.MISSING)) {
      List<String> names = listNames(memory, mark);
      names.removeIf(name -> name.startsWith(IDENTIFIER_PREFIX));
      memory = withNames(memory, mark, names);
    }
    return addIdentifiers(memory);
  }

  private static List<String> listNames(Memory memory, Mark mark) {
    String names = memory.mark(mark).orElse("");
    return new ArrayList<>(names.isEmpty() ? List.of() : List.of(names.split("\n", -1)));
  }

  private static Memory withNames(Memory memory, Mark mark, Collection<String> names) {
    Memory.Builder builder = memory.toBuilder().removeMark(mark);
    return (names.isEmpty() ? builder : builder.mark(mark, String.join("\n", names))).build();
  }

  private enum Presence {
    PRESENT,
    ABSENT,
    UNKNOWN
  }

  private Presence searchIdentifier(String identifier, List<String> globs) {
    if (scanner == null) {
      scanner = new ProjectFileScanner(context.getProject().root().orElseThrow(), budget);
    }
    // A redacted identifier is not a word.
    boolean isConclusive = Identifiers.findWordEnd(identifier, 0) == identifier.length();
    for (String glob : globs) {
      ProjectFileScanner.Vocabulary vocabulary = scanner.getVocabulary(glob);
      if (vocabulary.words().contains(identifier)) {
        return Presence.PRESENT;
      }
      isConclusive &= vocabulary.complete();
    }
    return isConclusive ? Presence.ABSENT : Presence.UNKNOWN;
  }

  private boolean isMissing(String name, Memory memory) {
    if (!name.startsWith(IDENTIFIER_PREFIX)) {
      return !referenceExists(name);
    }
    return switch (searchIdentifier(name.substring(IDENTIFIER_PREFIX.length()), memory.paths())) {
      case PRESENT -> false;
      case ABSENT -> true;
      case UNKNOWN -> listNames(memory, Mark.MISSING).contains(name);
    };
  }

  /// Returns `memory` marked with those of its references that no longer exist.
  public Memory markMissingReferences(Memory memory) {
    // On another branch, a file is absent because it is not merged yet.
    Optional<Path> root = context.getProject().root();
    Optional<String> branch = memory.mark(Mark.BRANCH);
    if (root.isEmpty()
        || !Files.isDirectory(root.get())
        || (branch.isPresent() && !branch.get().equals(context.readBranch()))) {
      return memory;
    }
    List<String> missingReferences = listNames(memory, Mark.NAMES);
    missingReferences.removeIf(name -> !isMissing(name, memory));
    return withNames(memory, Mark.MISSING, missingReferences);
  }

  /// Returns `memory` without its missing references, for a memory that remains valid.
  public static Memory dropMissingReferences(Memory memory) {
    List<String> names = listNames(memory, Mark.NAMES);
    names.removeAll(listNames(memory, Mark.MISSING));
    return withNames(memory.toBuilder().removeMark(Mark.MISSING).build(), Mark.NAMES, names);
  }

  private boolean referenceExists(String name) {
    return existenceByName.computeIfAbsent(name, this::checkReferenceExists);
  }

  private boolean checkReferenceExists(String name) {
    File root = context.getProject().root().orElseThrow().toFile();
    if (!name.startsWith(SCRIPT_PREFIX)) {
      return !name.contains("..") && new File(root, name).exists();
    }
    String script = name.substring(SCRIPT_PREFIX.length());
    for (String fileName : SCRIPT_FILES) {
      File file = new File(root, fileName);
      if (file.isFile() && declaresScript("\n" + readFile(file) + "\n", script)) {
        return true;
      }
    }
    return false;
  }

  /// Returns true if `script` is a JSON key or a make or just target in `content`. A regex would
  /// slow a cold hook.
  private static boolean declaresScript(String content, String script) {
    for (int index = content.indexOf(script);
        index > 0;
        index = content.indexOf(script, index + 1)) {
      String lineRemainder =
          content.substring(index + script.length(), content.indexOf('\n', index));
      int colonIndex = lineRemainder.indexOf(':');
      if (colonIndex < 0) {
        continue;
      }
      char precedingChar = content.charAt(index - 1);
      boolean isJsonKey =
          precedingChar == '"' && lineRemainder.substring(0, colonIndex).strip().equals("\"");
      boolean isBuildTarget =
          precedingChar == '\n'
              && (colonIndex == 0 || lineRemainder.startsWith(" "))
              && !lineRemainder.startsWith(":=", colonIndex);
      if (isJsonKey || isBuildTarget) {
        return true;
      }
    }
    return false;
  }

  private static String readFile(File file) {
    try {
      return new String(Files.readAllBytes(file.toPath()), UTF_8);
    } catch (IOException e) {
      Diagnostics.logFailure("Reading " + file, e);
      return "";
    }
  }

  /// Returns true if `branch` is merged into a trunk branch. A deleted branch counts as merged,
  /// since a squash merge is otherwise undetectable; a branch without new commits does not.
  public boolean isBranchMerged(String branch) {
    Optional<Checkout> checkout = context.findCheckout();
    if (checkout.isEmpty() || context.readBranch().equals(branch)) {
      return false;
    }
    Optional<List<String>> branches =
        runGit(checkout.get(), "for-each-ref", "--format=%(refname:short)", "refs/heads");
    if (branches.isEmpty() || !branches.get().contains(branch)) {
      return branches.isPresent();
    }
    return runGit(checkout.get(), "reflog", "-2", "refs/heads/" + branch, "--")
                .orElse(List.of())
                .size()
            > 1
        && runGit(
                checkout.get(),
                "for-each-ref",
                "--format=%(refname:short)",
                "--contains",
                "refs/heads/" + branch,
                "refs/heads")
            .orElse(List.of())
            .stream()
            .anyMatch(name ->
                TRUNK_BRANCHES.contains(name) || name.equals(checkout.get().readDefaultBranch()));
  }

  private static Optional<List<String>> runGit(Checkout checkout, String... arguments) {
    List<String> command =
        new ArrayList<>(List.of("git", "--git-dir=" + checkout.metadataDirectory()));
    Collections.addAll(command, arguments);
    try {
      Process process = new ProcessBuilder(command).redirectError(Redirect.DISCARD).start();
      process.getOutputStream().close();
      List<String> lines = process.inputReader(UTF_8).lines().toList();
      return process.waitFor(GIT_TIMEOUT_SECONDS, TimeUnit.SECONDS) && process.exitValue() == 0
          ? Optional.of(lines)
          : Optional.empty();
    } catch (IOException _) {
      return Optional.empty();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }
}
