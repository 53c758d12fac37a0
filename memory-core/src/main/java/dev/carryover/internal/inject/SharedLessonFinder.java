package dev.carryover.internal.inject;

import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Project;
import dev.carryover.Status;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.project.ProjectContextFactory;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.store.MemoryTable;
import dev.carryover.store.StoredItem;
import java.util.ArrayList;
import java.util.List;

/// Finds the lessons that other projects may disclose for an error.
public record SharedLessonFinder(
    ProjectContextFactory contextFactory, LessonDisclosurePolicy disclosurePolicy) {
  List<Memory> findLessons(ProjectTransaction transaction, String signature, String errorOutput) {
    List<Memory> lessons = new ArrayList<>();
    for (Project project : transaction.tables().listProjects()) {
      lessons.addAll(findSharedLessons(transaction.forProject(project), signature, errorOutput));
    }
    return lessons;
  }

  /// Returns the lessons for `signature` that the project of `source` may disclose.
  private List<Memory> findSharedLessons(
      ProjectTransaction source, String signature, String errorOutput) {
    List<Memory> lessons = new ArrayList<>();
    MemoryTable table = source.tables().getMemoryTable(source.getProjectId());
    for (StoredItem<Memory> stored : table.findByMark(Mark.SIGNATURE, signature)) {
      Memory lesson = stored.item();
      if (lesson.status() == Status.ACTIVE
          && lesson.hasMark(Mark.TRAVELS)
          && isSharingEnabled(source)
          && disclosurePolicy.isSafeToDisclose(lesson.text(), errorOutput)) {
        lessons.add(removeProjectDetails(lesson));
      }
    }
    return lessons;
  }

  private boolean isSharingEnabled(ProjectTransaction source) {
    ProjectContext sourceContext = contextFactory.createContext(source.project());
    return sourceContext.isEnabled(source) && !sourceContext.getSettings().isolated();
  }

  private static Memory removeProjectDetails(Memory lesson) {
    return lesson.toBuilder()
        .removeMark(Mark.BRANCH)
        .removeMark(Mark.MISSING)
        .removeMark(Mark.NAMES)
        .paths(List.of())
        .tags(List.of())
        .sources(List.of())
        .build();
  }
}
