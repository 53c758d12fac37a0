package dev.carryover;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The input from which a memory is created, by a user, an agent or an extractor. Instances are
/// immutable.
public final class Note {

  private final String text;
  private final Optional<Kind> kind;
  private final Scope scope;
  private final boolean pinned;
  private final List<String> tags;
  private final List<String> paths;
  private final boolean alwaysApply;
  private final List<String> keywords;
  private final List<String> commands;
  private final Optional<Instant> until;
  private final Optional<String> replaces;

  private Note(Builder builder) {
    text = requireNonNull(builder.text, "text");
    kind = requireNonNull(builder.kind, "kind");
    scope = requireNonNull(builder.scope, "scope");
    pinned = builder.pinned;
    tags = List.copyOf(requireNonNull(builder.tags, "tags"));
    paths = Triggers.requireValid("paths", builder.paths);
    alwaysApply = builder.alwaysApply;
    keywords = Triggers.requireValid("keywords", builder.keywords);
    commands = Triggers.requireValid("commands", builder.commands);
    until = requireNonNull(builder.until, "until");
    replaces = requireNonNull(builder.replaces, "replaces");
    if (text.isBlank()) {
      throw new IllegalArgumentException("There is nothing to remember: the text is blank.");
    }
  }

  /// Returns a builder of a note in project scope.
  public static Builder builder(String text) {
    return new Builder(text);
  }

  /// Returns a builder that is initialized with this instance's values.
  public Builder toBuilder() {
    Builder builder = new Builder(text);
    builder.kind = kind;
    builder.scope = scope;
    builder.pinned = pinned;
    builder.tags = tags;
    builder.paths = paths;
    builder.alwaysApply = alwaysApply;
    builder.keywords = keywords;
    builder.commands = commands;
    builder.until = until;
    builder.replaces = replaces;
    return builder;
  }

  /// Returns the text: one to three self-contained sentences.
  public String text() {
    return text;
  }

  /// Returns the kind; if empty, it is inferred from the text.
  public Optional<Kind> kind() {
    return kind;
  }

  /// Returns where the memory applies.
  public Scope scope() {
    return scope;
  }

  /// Returns true if every brief includes the memory.
  public boolean pinned() {
    return pinned;
  }

  /// Returns the tags.
  public List<String> tags() {
    return tags;
  }

  /// Returns the globs of the files to which the memory applies.
  public List<String> paths() {
    return paths;
  }

  /// Returns true if the memory is relevant in nearly every session.
  public boolean alwaysApply() {
    return alwaysApply;
  }

  /// Returns words and phrases that a relevant prompt or error would contain. They are indexed, and
  /// never shown to the agent.
  public List<String> keywords() {
    return keywords;
  }

  /// Returns the prefixes of the commands to which the memory applies, such as `git commit`.
  public List<String> commands() {
    return commands;
  }

  /// Returns when the memory expires.
  public Optional<Instant> until() {
    return until;
  }

  /// Returns the id of the memory that this note supersedes.
  public Optional<String> replaces() {
    return replaces;
  }

  /// Returns a note in project scope.
  public static Note of(String text) {
    return builder(text).build();
  }

  /// Returns a copy with `kind`.
  public Note withKind(Kind kind) {
    return toBuilder().kind(Optional.of(kind)).build();
  }

  /// Returns a copy with `scope`.
  public Note withScope(Scope scope) {
    return toBuilder().scope(scope).build();
  }

  /// Returns a copy that is pinned if `pinned` is true.
  public Note withPinned(boolean pinned) {
    return toBuilder().pinned(pinned).build();
  }

  /// Returns a copy with `tags`.
  public Note withTags(String... tags) {
    return toBuilder().tags(List.of(tags)).build();
  }

  /// Returns a copy that applies to `paths`.
  public Note withPaths(String... paths) {
    return toBuilder().paths(List.of(paths)).build();
  }

  /// Returns a copy that is relevant in nearly every session if `alwaysApply` is true.
  public Note withAlwaysApply(boolean alwaysApply) {
    return toBuilder().alwaysApply(alwaysApply).build();
  }

  /// Returns a copy with `keywords`.
  public Note withKeywords(String... keywords) {
    return toBuilder().keywords(List.of(keywords)).build();
  }

  /// Returns a copy that applies to the commands with a prefix in `commands`.
  public Note withCommands(String... commands) {
    return toBuilder().commands(List.of(commands)).build();
  }

  /// Returns a copy that expires at `until`.
  public Note withUntil(Instant until) {
    return toBuilder().until(Optional.of(until)).build();
  }

  /// Returns a copy that supersedes the memory with `id`.
  public Note replacing(String id) {
    return toBuilder().replaces(Optional.of(id)).build();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Note note && listValues().equals(note.listValues());
  }

  @Override
  public int hashCode() {
    return listValues().hashCode();
  }

  @Override
  public String toString() {
    return "Note" + listValues();
  }

  private List<Object> listValues() {
    return List.of(
        text, kind, scope, pinned, tags, paths, alwaysApply, keywords, commands, until, replaces);
  }

  /// Builds a [Note]. Each method sets the value of the accessor with the same name.
  public static final class Builder {
    private String text;
    private Optional<Kind> kind = Optional.empty();
    private Scope scope = Scope.PROJECT;
    private boolean pinned;
    private List<String> tags = List.of();
    private List<String> paths = List.of();
    private boolean alwaysApply;
    private List<String> keywords = List.of();
    private List<String> commands = List.of();
    private Optional<Instant> until = Optional.empty();
    private Optional<String> replaces = Optional.empty();

    private Builder(String text) {
      this.text = text;
    }

    public Builder text(String text) {
      this.text = text;
      return this;
    }

    public Builder kind(Optional<Kind> kind) {
      this.kind = kind;
      return this;
    }

    public Builder scope(Scope scope) {
      this.scope = scope;
      return this;
    }

    public Builder pinned(boolean pinned) {
      this.pinned = pinned;
      return this;
    }

    public Builder tags(List<String> tags) {
      this.tags = tags;
      return this;
    }

    public Builder paths(List<String> paths) {
      this.paths = paths;
      return this;
    }

    public Builder alwaysApply(boolean alwaysApply) {
      this.alwaysApply = alwaysApply;
      return this;
    }

    public Builder keywords(List<String> keywords) {
      this.keywords = keywords;
      return this;
    }

    public Builder commands(List<String> commands) {
      this.commands = commands;
      return this;
    }

    public Builder until(Optional<Instant> until) {
      this.until = until;
      return this;
    }

    public Builder replaces(Optional<String> replaces) {
      this.replaces = replaces;
      return this;
    }

    /// Validates the values and returns the [Note].
    public Note build() {
      return new Note(this);
    }
  }
}
