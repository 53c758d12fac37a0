package dev.carryover.cli.command;

import dev.carryover.Item;
import dev.carryover.Memory;
import dev.carryover.MemoryException;
import dev.carryover.Owner;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.cli.io.ShellQuoting;
import dev.carryover.text.Texts;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// Expands the id prefixes that a user types. It never chooses between several matches. An argument
/// that matches nothing is returned unchanged, for the command to report.
public final class IdResolver {
  private static final int MIN_PREFIX_LENGTH = 4;
  private static final int MAX_LISTED_MATCHES = 10;
  private static final int MAX_TEXT_LENGTH = 70;

  private final Owner owner;
  private final ProjectMemory project;

  /// A memory, turn or session, with the project through which it is read.
  public record Match(ProjectMemory project, String id) {}

  private record Candidate(Optional<Project> project, String id, String text) {}

  /// Creates a resolver for a command that runs in `project`.
  public IdResolver(Owner owner, ProjectMemory project) {
    this.owner = owner;
    this.project = project;
  }

  /// Returns the id of the memory of this project that `prefix` identifies.
  public String resolveMemoryId(String prefix) {
    return resolve(prefix, findItems(prefix, Memory.class), false).id();
  }

  /// Returns the id of the memory or turn of this project that `prefix` identifies.
  public String resolveItemId(String prefix) {
    return resolve(prefix, findItems(prefix, Item.class), false).id();
  }

  /// Returns the id of the session of this project that `prefix` identifies.
  public String resolveSessionId(String prefix) {
    return resolve(prefix, findSessions(prefix), false).id();
  }

  /// Like [#resolveItemId], but falls back to the projects of [AllProjects].
  public Match locateItem(String prefix) {
    return resolve(prefix, findItems(prefix, Item.class), true);
  }

  /// Like [#resolveSessionId], but falls back to the projects of [AllProjects].
  public Match locateSession(String prefix) {
    return resolve(prefix, findSessions(prefix), true);
  }

  private List<Candidate> findItems(String prefix, Class<? extends Item> type) {
    if (prefix.isBlank() || project.findItem(prefix).isPresent()) {
      return List.of();
    }
    return owner.findItemsByIdPrefix(prefix, MAX_LISTED_MATCHES + 1).stream()
        .filter(result -> type.isInstance(result.value()))
        .map(result -> new Candidate(result.project(), result.value().id(), result.value().text()))
        .toList();
  }

  private List<Candidate> findSessions(String prefix) {
    if (prefix.isBlank()) {
      return List.of();
    }
    return owner.findSessionsByIdPrefix(prefix, MAX_LISTED_MATCHES + 1).stream()
        .map(result ->
            new Candidate(
                result.project(), result.value().id(), result.value().handoff().getTitleOrTask()))
        .toList();
  }

  private Match resolve(String prefix, List<Candidate> candidates, boolean includesOtherProjects) {
    List<Candidate> matches =
        narrow(narrow(candidates, candidate -> candidate.id().equals(prefix)), this::isLocal);
    if (matches.isEmpty()) {
      return new Match(project, prefix);
    }
    if (!isLocal(matches.getFirst())) {
      matches = requireReadable(prefix, matches, includesOtherProjects);
    }
    Candidate match = matches.getFirst();
    if (matches.size() > 1) {
      throw new MemoryException(
          "The id '%s' is ambiguous, so nothing was changed. It matches:%s"
              .formatted(prefix, formatMatches(matches)));
    }
    if (prefix.length() < MIN_PREFIX_LENGTH && !match.id().equals(prefix)) {
      throw new MemoryException(
          "The id prefix '%s' must have at least %s characters. It matches:%s"
              .formatted(prefix, MIN_PREFIX_LENGTH, formatMatches(matches)));
    }
    return new Match(
        isLocal(match) ? project : owner.project(match.project().orElseThrow().id()), match.id());
  }

  /// Returns the `candidates` that pass `preference`, or all of them if none does.
  private static List<Candidate> narrow(
      List<Candidate> candidates, Predicate<Candidate> preference) {
    List<Candidate> preferred = candidates.stream().filter(preference).toList();
    return preferred.isEmpty() ? candidates : preferred;
  }

  /// Returns the `matches` of other projects that the command may read, and throws if there is
  /// none.
  private List<Candidate> requireReadable(
      String prefix, List<Candidate> matches, boolean includesOtherProjects) {
    List<Project> readableProjects =
        includesOtherProjects ? owner.getAllProjects().listProjects() : List.of();
    List<Candidate> readable =
        matches.stream()
            .filter(match -> readableProjects.contains(match.project().orElseThrow()))
            .toList();
    if (readable.isEmpty()) {
      Project other = matches.getFirst().project().orElseThrow();
      throw new MemoryException(
          "The id '%s' matches nothing in %s, but has a match in %s.%s"
              .formatted(
                  prefix,
                  project.getProject().name(),
                  other.name(),
                  other
                      .root()
                      .map(root ->
                          " Add --project "
                              + ShellQuoting.formatCommand(List.of(root.toString()))
                              + ".")
                      .orElse("")));
    }
    return readable;
  }

  private boolean isLocal(Candidate candidate) {
    return candidate.project().map(Project::id).map(project.getProject().id()::equals).orElse(true);
  }

  private String formatMatches(List<Candidate> matches) {
    return matches.stream()
            .limit(MAX_LISTED_MATCHES)
            .map(match ->
                "\n  %s  %s%s"
                    .formatted(
                        match.id(),
                        Texts.truncate(Texts.collapseWhitespace(match.text()), MAX_TEXT_LENGTH),
                        isLocal(match)
                            ? ""
                            : "  (in "
                                + ListingFormat.formatLocation(match.project().orElseThrow())
                                + ")"))
            .collect(Collectors.joining())
        + (matches.size() > MAX_LISTED_MATCHES ? "\n  and more" : "");
  }
}
