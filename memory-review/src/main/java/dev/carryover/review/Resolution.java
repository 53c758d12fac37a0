package dev.carryover.review;

import dev.carryover.Memories;
import dev.carryover.Memory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// A way to resolve a [ReviewFinding].
public enum Resolution {
  /// Confirms the memory, which makes a candidate active.
  CONFIRM("Confirm"),
  /// Archives the memory.
  ARCHIVE("Archive"),
  /// Confirms the memory, and archives the older one that it resembles.
  KEEP_NEWER("Keep newer"),
  /// Archives the memory, and confirms the older one that it resembles.
  KEEP_OLDER("Keep older"),
  /// Confirms the memory, and leaves the older one unchanged.
  KEEP_BOTH("Keep both"),
  /// Stops suggesting the rule for promotion.
  KEEP_AS_MEMORY("Keep as a memory");

  /// The tag of a rule that the user has chosen not to promote.
  static final String NO_PROMOTE_TAG = "no-promote";

  private final String title;

  Resolution(String title) {
    this.title = title;
  }

  /// Returns the display name.
  public String getTitle() {
    return title;
  }

  /// Applies this resolution in one transaction to those of `findings` whose type offers it. A
  /// rejected memory is archived, never erased.
  ///
  /// @throws Memories.ConflictException if a memory has changed since it was scanned
  public Memories.ChangeSet apply(Memories memories, List<ReviewFinding> findings) {
    List<ReviewFinding> applicableFindings =
        findings.stream()
            .filter(finding -> finding.type().getResolutions().contains(this))
            .toList();
    Map<String, String> expectedVersions = new HashMap<>();
    applicableFindings.stream()
        .flatMap(finding -> finding.listMemories().stream())
        .forEach(memory -> expectedVersions.put(memory.id(), Memories.computeVersion(memory)));
    return memories.applyChanges(
        expectedVersions,
        editor -> applicableFindings.forEach(finding -> applyToFinding(editor, finding)));
  }

  private void applyToFinding(Memories.Editor editor, ReviewFinding finding) {
    // Two pairs can share a memory, which the resolution of the first may have archived.
    if (!finding.listMemories().stream()
        .allMatch(item -> editor.get(item.id()).status().isLive())) {
      return;
    }
    Memory memory = finding.memory();
    switch (this) {
      case CONFIRM, KEEP_BOTH -> editor.confirm(memory.id());
      case ARCHIVE -> editor.archive(memory.id());
      case KEEP_NEWER -> {
        editor.confirm(memory.id());
        editor.archive(finding.similarMemory().orElseThrow().id());
      }
      case KEEP_OLDER -> {
        editor.confirm(finding.similarMemory().orElseThrow().id());
        editor.archive(memory.id());
      }
      case KEEP_AS_MEMORY ->
          editor.edit(
              memory.id(),
              builder ->
                  builder.tags(
                      Stream.concat(memory.tags().stream(), Stream.of(NO_PROMOTE_TAG)).toList()));
    }
  }
}
