package dev.carryover.cli.viewer;

import dev.carryover.Memories;
import dev.carryover.Memory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// The memories that a form selects, with the versions that its page showed.
///
/// A field value is `id:version`. For a pair, a comma and the value of the other memory follow.
///
/// @param ids the selected memories, without the other memories of pairs
/// @param versions the version of each memory by id, including those other memories
record MemorySelection(List<String> ids, Map<String, String> versions) {
  /// Returns the field value that selects the first of `memories`, and depends on all of them.
  static String formatValue(List<Memory> memories) {
    return memories.stream()
        .map(memory -> memory.id() + ":" + Memories.computeVersion(memory))
        .collect(Collectors.joining(","));
  }

  /// Parses the selection of `form`. A row's button overrides the checkboxes.
  static MemorySelection parse(FormData form) {
    List<String> ids = new ArrayList<>();
    Map<String, String> versions = new LinkedHashMap<>();
    for (String value : form.getValues(form.hasField("row") ? "row" : "memory")) {
      String[] parts = value.split("[:,]", -1);
      if (parts.length % 2 != 0) {
        throw new IllegalArgumentException("memory must be ID:VERSION, but was '" + value + "'.");
      }
      ids.add(parts[0]);
      for (int i = 0; i < parts.length; i += 2) {
        versions.put(parts[i], parts[i + 1]);
      }
    }
    return new MemorySelection(ids.stream().distinct().toList(), versions);
  }

  /// Throws [Memories.ConflictException] if a memory has changed since its page was rendered.
  void requireUnchanged(Memories memories) {
    memories.applyChanges(versions, _ -> {});
  }
}
