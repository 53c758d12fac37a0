package dev.carryover;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Restricts a listing or a search. An empty set allows every value; a restriction on kinds,
/// scopes, tags, marks, pins or `alwaysApply` excludes the journal. Instances are immutable.
public final class Filter {
  /// Allows every item.
  public static final Filter ALL = builder().build();

  /// Allows active memories, candidates and the journal.
  public static final Filter LIVE = ALL.withStatuses(Status.ACTIVE, Status.CANDIDATE);

  private final Set<Status> statuses;
  private final Set<Kind> kinds;
  private final Set<Scope> scopes;
  private final Set<String> tags;
  private final Optional<Mark> mark;
  private final boolean pinnedOnly;
  private final boolean alwaysApplyOnly;
  private final Optional<String> session;
  private final Optional<Instant> since;
  private final Optional<Instant> until;

  private Filter(Builder builder) {
    statuses = Set.copyOf(requireNonNull(builder.statuses, "statuses"));
    kinds = Set.copyOf(requireNonNull(builder.kinds, "kinds"));
    scopes = Set.copyOf(requireNonNull(builder.scopes, "scopes"));
    tags = Set.copyOf(requireNonNull(builder.tags, "tags"));
    mark = requireNonNull(builder.mark, "mark");
    pinnedOnly = builder.pinnedOnly;
    alwaysApplyOnly = builder.alwaysApplyOnly;
    session = requireNonNull(builder.session, "session");
    since = requireNonNull(builder.since, "since");
    until = requireNonNull(builder.until, "until");
  }

  /// Returns a builder of a filter that allows every item.
  public static Builder builder() {
    return new Builder();
  }

  /// Returns a builder that is initialized with this instance's values.
  public Builder toBuilder() {
    Builder builder = new Builder();
    builder.statuses = statuses;
    builder.kinds = kinds;
    builder.scopes = scopes;
    builder.tags = tags;
    builder.mark = mark;
    builder.pinnedOnly = pinnedOnly;
    builder.alwaysApplyOnly = alwaysApplyOnly;
    builder.session = session;
    builder.since = since;
    builder.until = until;
    return builder;
  }

  /// Returns the statuses of the memories to include.
  public Set<Status> statuses() {
    return statuses;
  }

  /// Returns the kinds to include.
  public Set<Kind> kinds() {
    return kinds;
  }

  /// Returns the scopes to include.
  public Set<Scope> scopes() {
    return scopes;
  }

  /// Returns the tags that a memory must all have.
  public Set<String> tags() {
    return tags;
  }

  /// Returns the mark that a memory must have.
  public Optional<Mark> mark() {
    return mark;
  }

  /// Returns true if a memory must be pinned.
  public boolean pinnedOnly() {
    return pinnedOnly;
  }

  /// Returns true if a memory must have [Memory#alwaysApply()].
  public boolean alwaysApplyOnly() {
    return alwaysApplyOnly;
  }

  /// Returns the id of the session from which an item must come.
  public Optional<String> session() {
    return session;
  }

  /// Returns the inclusive lower bound of an item's time.
  public Optional<Instant> since() {
    return since;
  }

  /// Returns the exclusive upper bound of an item's time.
  public Optional<Instant> until() {
    return until;
  }

  /// Returns true if the filter requires an attribute that no turn has.
  public boolean isLimitedToMemories() {
    return !kinds.isEmpty()
        || !scopes.isEmpty()
        || !tags.isEmpty()
        || mark.isPresent()
        || pinnedOnly
        || alwaysApplyOnly;
  }

  /// Returns a copy that is restricted to `statuses`.
  public Filter withStatuses(Status... statuses) {
    return toBuilder().statuses(toSet(statuses)).build();
  }

  /// Returns a copy that is restricted to `kinds`.
  public Filter withKinds(Kind... kinds) {
    return toBuilder().kinds(toSet(kinds)).build();
  }

  /// Returns a copy that is restricted to `scopes`.
  public Filter withScopes(Scope... scopes) {
    return toBuilder().scopes(toSet(scopes)).build();
  }

  /// Returns a copy that requires all of `tags`.
  public Filter withTags(String... tags) {
    return toBuilder().tags(toSet(tags)).build();
  }

  /// Returns a copy that requires `mark`.
  public Filter withMark(Mark mark) {
    return toBuilder().mark(Optional.of(mark)).build();
  }

  /// Returns a copy that is restricted to pinned memories.
  public Filter withPinnedOnly() {
    return toBuilder().pinnedOnly(true).build();
  }

  /// Returns a copy that is restricted to memories with [Memory#alwaysApply()].
  public Filter withAlwaysApplyOnly() {
    return toBuilder().alwaysApplyOnly(true).build();
  }

  /// Returns a copy that is restricted to `session`.
  public Filter withSession(String session) {
    return toBuilder().session(Optional.of(session)).build();
  }

  /// Returns a copy that is restricted to items at or after `since`.
  public Filter withSince(Instant since) {
    return toBuilder().since(Optional.of(since)).build();
  }

  /// Returns a copy that is restricted to items before `until`.
  public Filter withUntil(Instant until) {
    return toBuilder().until(Optional.of(until)).build();
  }

  private static <T> Set<T> toSet(T[] values) {
    return new HashSet<>(Arrays.asList(values));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Filter filter && listValues().equals(filter.listValues());
  }

  @Override
  public int hashCode() {
    return listValues().hashCode();
  }

  @Override
  public String toString() {
    return "Filter" + listValues();
  }

  private List<Object> listValues() {
    return List.of(
        statuses, kinds, scopes, tags, mark, pinnedOnly, alwaysApplyOnly, session, since, until);
  }

  /// Builds a [Filter]. Each method sets the value of the accessor with the same name.
  public static final class Builder {
    private Set<Status> statuses = Set.of();
    private Set<Kind> kinds = Set.of();
    private Set<Scope> scopes = Set.of();
    private Set<String> tags = Set.of();
    private Optional<Mark> mark = Optional.empty();
    private boolean pinnedOnly;
    private boolean alwaysApplyOnly;
    private Optional<String> session = Optional.empty();
    private Optional<Instant> since = Optional.empty();
    private Optional<Instant> until = Optional.empty();

    private Builder() {}

    public Builder statuses(Set<Status> statuses) {
      this.statuses = statuses;
      return this;
    }

    public Builder kinds(Set<Kind> kinds) {
      this.kinds = kinds;
      return this;
    }

    public Builder scopes(Set<Scope> scopes) {
      this.scopes = scopes;
      return this;
    }

    public Builder tags(Set<String> tags) {
      this.tags = tags;
      return this;
    }

    public Builder mark(Optional<Mark> mark) {
      this.mark = mark;
      return this;
    }

    public Builder pinnedOnly(boolean pinnedOnly) {
      this.pinnedOnly = pinnedOnly;
      return this;
    }

    public Builder alwaysApplyOnly(boolean alwaysApplyOnly) {
      this.alwaysApplyOnly = alwaysApplyOnly;
      return this;
    }

    public Builder session(Optional<String> session) {
      this.session = session;
      return this;
    }

    public Builder since(Optional<Instant> since) {
      this.since = since;
      return this;
    }

    public Builder until(Optional<Instant> until) {
      this.until = until;
      return this;
    }

    /// Validates the values and returns the [Filter].
    public Filter build() {
      return new Filter(this);
    }
  }
}
