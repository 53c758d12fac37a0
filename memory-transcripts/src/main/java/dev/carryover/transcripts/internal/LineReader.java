package dev.carryover.transcripts.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.SortedSet;
import java.util.TreeSet;

/// Converts the records of one JSON Lines file to turns.
///
/// A subclass stores state from earlier lines, such as a tool call without a result yet, in a
/// [ResumableMap]. The cursor stores only the offsets of those lines, and the next capture replays
/// them to a new reader and discards the output. A cursor therefore contains no text, and capturing
/// a file incrementally produces the same turns as capturing it at once.
public abstract class LineReader {
  private static final int MAX_RETAINED_ENTRIES = 128;

  private final List<ResumableMap<?>> resumableMaps = new ArrayList<>();
  private long lineOffset;

  /// Creates a reader without state.
  protected LineReader() {}

  /// Returns true if `record` occurs only in this reader's format.
  protected abstract boolean matchesRecord(JsonObject record);

  /// Emits the turns of `record`.
  ///
  /// @throws InvalidRecordException if `record` must be reported and skipped
  protected abstract void readRecord(JsonObject record, TurnEmitter emitter);

  /// Creates a map for state that comes from earlier lines.
  protected final <T> ResumableMap<T> createResumableMap() {
    ResumableMap<T> map = new ResumableMap<>();
    resumableMaps.add(map);
    return map;
  }

  final void setLineOffset(long lineOffset) {
    this.lineOffset = lineOffset;
  }

  final List<Long> getRetainedLineOffsets() {
    SortedSet<Long> offsets = new TreeSet<>();
    for (ResumableMap<?> map : resumableMaps) {
      offsets.addAll(map.lineOffsetsByKey.values());
    }
    return new ArrayList<>(offsets);
  }

  /// An insertion-ordered map that records the offset of the line from which each entry was put.
  public final class ResumableMap<T> {
    private final SequencedMap<String, T> values = new LinkedHashMap<>();
    private final Map<String, Long> lineOffsetsByKey = new HashMap<>();

    private ResumableMap() {}

    /// Stores `value` under `key`, and evicts the oldest entry if the map is full.
    public void put(String key, T value) {
      values.put(key, value);
      lineOffsetsByKey.put(key, lineOffset);
      if (values.size() > MAX_RETAINED_ENTRIES) {
        remove(values.firstEntry().getKey());
      }
    }

    /// Returns the value for `key`.
    public Optional<T> get(String key) {
      return Optional.ofNullable(values.get(key));
    }

    /// Removes and returns the value for `key`.
    public Optional<T> remove(String key) {
      lineOffsetsByKey.remove(key);
      return Optional.ofNullable(values.remove(key));
    }

    /// Returns a copy of the entries, oldest first.
    public Map<String, T> toMap() {
      return values.isEmpty() ? Map.of() : new LinkedHashMap<>(values);
    }

    /// Removes all entries.
    public void clear() {
      values.clear();
      lineOffsetsByKey.clear();
    }
  }
}
