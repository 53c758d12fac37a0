package dev.carryover;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// One item of knowledge that is retained across sessions, in one to three sentences. Instances are
/// immutable.
public final class Memory implements Item {
  /// The maximum length of [#text()], in chars.
  public static final int MAX_LENGTH = 8_000;

  private final String id;
  private final String text;
  private final Kind kind;
  private final Scope scope;
  private final Status status;
  private final Origin origin;
  private final double confidence;
  private final boolean pinned;
  private final List<String> tags;
  private final List<String> paths;
  private final boolean alwaysApply;
  private final List<String> keywords;
  private final List<String> commands;
  private final Instant time;
  private final Instant confirmed;
  private final int confirmations;
  private final Optional<Instant> used;
  private final int uses;
  private final Optional<Instant> until;
  private final List<Source> sources;
  private final Map<Mark, String> marks;

  private Memory(Builder builder) {
    id = requireNonNull(builder.id, "id");
    text = requireNonNull(builder.text, "text");
    kind = requireNonNull(builder.kind, "kind");
    scope = requireNonNull(builder.scope, "scope");
    status = requireNonNull(builder.status, "status");
    origin = requireNonNull(builder.origin, "origin");
    confidence = builder.confidence;
    pinned = builder.pinned;
    tags =
        List.copyOf(
            requireNonNull(builder.tags, "tags").size() < 2
                ? builder.tags
                : new TreeSet<>(builder.tags));
    paths = List.copyOf(requireNonNull(builder.paths, "paths"));
    alwaysApply = builder.alwaysApply;
    keywords = Triggers.requireValid("keywords", builder.keywords);
    commands = Triggers.requireValid("commands", builder.commands);
    time = requireNonNull(builder.time, "time");
    confirmed = requireNonNull(builder.confirmed, "confirmed");
    confirmations = builder.confirmations;
    used = requireNonNull(builder.used, "used");
    uses = builder.uses;
    until = requireNonNull(builder.until, "until");
    sources = List.copyOf(requireNonNull(builder.sources, "sources"));
    marks = Map.copyOf(builder.marks);
    if (text.isBlank()) {
      throw new IllegalArgumentException("The text of a memory must not be blank.");
    }
    if (!(confidence >= 0 && confidence <= 1)) {
      throw new IllegalArgumentException(
          "confidence must be from 0 to 1, but was " + confidence + ".");
    }
    for (String glob : paths) {
      Globs.validateGlob(glob);
    }
  }

  /// Returns a builder of an active, user-authored fact in project scope, without an id.
  public static Builder builder(String text, Instant time) {
    return new Builder(text, time);
  }

  /// Returns a builder that is initialized with this instance's values.
  public Builder toBuilder() {
    Builder builder = new Builder(text, time);
    builder.id = id;
    builder.kind = kind;
    builder.scope = scope;
    builder.status = status;
    builder.origin = origin;
    builder.confidence = confidence;
    builder.pinned = pinned;
    builder.tags = tags;
    builder.paths = paths;
    builder.alwaysApply = alwaysApply;
    builder.keywords = keywords;
    builder.commands = commands;
    builder.confirmed = confirmed;
    builder.confirmations = confirmations;
    builder.used = used;
    builder.uses = uses;
    builder.until = until;
    builder.sources = sources;
    builder.marks.putAll(marks);
    return builder;
  }

  /// Returns the id: eight digits and lower-case letters other than i, l, o and u, stable across
  /// edits, exports and machines.
  @Override
  public String id() {
    return id;
  }

  /// Returns the redacted text.
  @Override
  public String text() {
    return text;
  }

  /// Returns the category of the content.
  public Kind kind() {
    return kind;
  }

  /// Returns where the memory applies.
  public Scope scope() {
    return scope;
  }

  /// Returns the lifecycle status.
  public Status status() {
    return status;
  }

  /// Returns the type of author.
  public Origin origin() {
    return origin;
  }

  /// Returns the confidence, from 0 to 1.
  public double confidence() {
    return confidence;
  }

  /// Returns true if every brief includes the memory.
  public boolean pinned() {
    return pinned;
  }

  /// Returns the tags, sorted and distinct.
  public List<String> tags() {
    return tags;
  }

  /// Returns the globs of the files to which the memory applies, relative to the project; empty for
  /// all files.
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

  /// Returns when the memory was first stated.
  @Override
  public Instant time() {
    return time;
  }

  /// Returns when the memory was last stated or confirmed.
  public Instant confirmed() {
    return confirmed;
  }

  /// Returns how often the memory was restated or confirmed; for a lesson, how often its error
  /// recurred.
  public int confirmations() {
    return confirmations;
  }

  /// Returns when the memory last matched a prompt or was fetched.
  public Optional<Instant> used() {
    return used;
  }

  /// Returns how often the memory matched a prompt or was fetched.
  public int uses() {
    return uses;
  }

  /// Returns when the memory expires.
  public Optional<Instant> until() {
    return until;
  }

  /// Returns the turns in which the memory was stated.
  @Override
  public List<Source> sources() {
    return sources;
  }

  /// Returns the optional attributes.
  public Map<Mark, String> marks() {
    return marks;
  }

  /// Returns the value of `mark`, if it is set.
  public Optional<String> mark(Mark mark) {
    return Optional.ofNullable(marks.get(mark));
  }

  /// Returns short warnings about the memory's reliability and applicability.
  public List<String> getWarnings() {
    List<String> warnings = new ArrayList<>();
    if (status == Status.CANDIDATE) {
      warnings.add(origin == Origin.AGENT ? "unconfirmed, saved by an agent" : "unconfirmed");
    }
    if (origin == Origin.TEAMMATE) {
      warnings.add("from a teammate");
    }
    if (kind == Kind.LESSON && confirmations > 0) {
      warnings.add("has bitten " + (confirmations + 1) + " times");
    }
    if (!paths.isEmpty()) {
      warnings.add("for " + String.join(" ", paths));
    }
    if (hasMark(Mark.MISSING)) {
      warnings.add(
          "may be outdated: " + mark(Mark.MISSING).orElse("").replace("\n", " and ") + " has gone");
    }
    return warnings;
  }

  /// Returns the value of `mark`, which is a counter, or 0 if it is absent or not a count.
  public int getMarkAsCount(Mark mark) {
    try {
      return Math.max(0, Integer.parseInt(marks.getOrDefault(mark, "0")));
    } catch (NumberFormatException _) {
      return 0;
    }
  }

  /// Returns true if the memory has `mark`.
  public boolean hasMark(Mark mark) {
    return marks.containsKey(mark);
  }

  /// Returns true if a glob in [#paths()] matches one of `files`, which are project-relative.
  public boolean matchesAnyPath(List<String> files) {
    for (String glob : paths) {
      Predicate<Path> matcher = Globs.compileGlob(glob);
      for (String file : files) {
        if (matcher.test(Path.of(file))) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Memory memory && listValues().equals(memory.listValues());
  }

  @Override
  public int hashCode() {
    return listValues().hashCode();
  }

  @Override
  public String toString() {
    return "Memory" + listValues();
  }

  private List<Object> listValues() {
    return List.of(
        id,
        text,
        kind,
        scope,
        status,
        origin,
        confidence,
        pinned,
        tags,
        paths,
        alwaysApply,
        keywords,
        commands,
        time,
        confirmed,
        confirmations,
        used,
        uses,
        until,
        sources,
        marks);
  }

  /// Builds a [Memory]. Each method sets the value of the accessor with the same name.
  public static final class Builder {
    private String id = "";
    private String text;
    private Kind kind = Kind.FACT;
    private Scope scope = Scope.PROJECT;
    private Status status = Status.ACTIVE;
    private Origin origin = Origin.PERSON;
    private double confidence = 1;
    private boolean pinned;
    private List<String> tags = List.of();
    private List<String> paths = List.of();
    private boolean alwaysApply;
    private List<String> keywords = List.of();
    private List<String> commands = List.of();
    private Instant time;
    private Instant confirmed;
    private int confirmations;
    private Optional<Instant> used = Optional.empty();
    private int uses;
    private Optional<Instant> until = Optional.empty();
    private List<Source> sources = List.of();
    private final Map<Mark, String> marks = new EnumMap<>(Mark.class);

    private Builder(String text, Instant time) {
      this.text = text;
      this.time = time;
      this.confirmed = time;
    }

    public Builder id(String id) {
      this.id = id;
      return this;
    }

    public Builder text(String text) {
      this.text = text;
      return this;
    }

    public Builder kind(Kind kind) {
      this.kind = kind;
      return this;
    }

    public Builder scope(Scope scope) {
      this.scope = scope;
      return this;
    }

    public Builder status(Status status) {
      this.status = status;
      return this;
    }

    public Builder origin(Origin origin) {
      this.origin = origin;
      return this;
    }

    public Builder confidence(double confidence) {
      this.confidence = confidence;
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

    public Builder time(Instant time) {
      this.time = time;
      return this;
    }

    public Builder until(Optional<Instant> until) {
      this.until = until;
      return this;
    }

    public Builder sources(List<Source> sources) {
      this.sources = sources;
      return this;
    }

    public Builder confirmed(Instant confirmed, int confirmations) {
      this.confirmed = confirmed;
      this.confirmations = confirmations;
      return this;
    }

    public Builder used(Instant used, int uses) {
      this.used = Optional.of(used);
      this.uses = uses;
      return this;
    }

    public Builder mark(Mark mark, String value) {
      marks.put(requireNonNull(mark, "mark"), requireNonNull(value, "value"));
      return this;
    }

    public Builder removeMark(Mark mark) {
      marks.remove(mark);
      return this;
    }

    /// Validates the values and returns the [Memory].
    public Memory build() {
      return new Memory(this);
    }
  }
}
