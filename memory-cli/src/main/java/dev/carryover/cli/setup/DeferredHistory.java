package dev.carryover.cli.setup;

import dev.carryover.Carryover;
import dev.carryover.ExtractorQueue;
import dev.carryover.ExtractorQueue.Selection;
import dev.carryover.ProjectMemory;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.Config;
import dev.carryover.cli.home.ConfigKey;
import dev.carryover.cli.home.EngineFactory;
import dev.carryover.cli.io.Printer;
import java.util.List;
import java.util.function.Predicate;

/// The captured history that no model reads until the user has agreed to its cost.
final class DeferredHistory {
  private final List<ExtractorQueue> queues;

  DeferredHistory(CarryoverHome home, Carryover engine) {
    List<String> extractorNames = Config.load(home).getList(ConfigKey.EXTRACTORS);
    queues =
        engine.listProjects().stream()
            .map(project -> engine.project(project.id()))
            .filter(ProjectMemory::isEnabled)
            .flatMap(project -> extractorNames.stream().map(project.journal()::getExtractorQueue))
            .filter(queue -> queue.countTurns(Selection.DEFERRED) > 0)
            .toList();
  }

  /// Opens an engine whose captured turns are deferred.
  static Carryover openDeferringEngine(CarryoverHome home) {
    return EngineFactory.createBuilder(home, Config.load(home)).deferSlowExtractors().build();
  }

  /// Prints the estimated number of calls, and queues the history if `confirmer` accepts the
  /// question. Returns true if any turn was queued.
  boolean enqueueIfConfirmed(Predicate<String> confirmer, Printer printer) {
    if (queues.isEmpty()) {
      return false;
    }
    int callCount =
        queues.stream().mapToInt(queue -> queue.estimateCalls(Selection.DEFERRED)).sum();
    printer.printLine(
        "The model needs about ",
        Printer.formatCount(callCount, "call", "calls"),
        " to read this history, newest sessions first, within its daily limit.");
    if (!confirmer.test("Send the history to the model?")) {
      printer.printLine("None of it was sent. `carryover capture --all --with-model` sends it.");
      return false;
    }
    queues.forEach(queue -> queue.enqueueTurns(Selection.DEFERRED));
    return true;
  }
}
