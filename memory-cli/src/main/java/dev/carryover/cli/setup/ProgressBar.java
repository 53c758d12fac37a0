package dev.carryover.cli.setup;

import dev.carryover.Journal;
import dev.carryover.ProjectMemory;
import dev.carryover.cli.capture.Backfill;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.Terminal;
import java.util.List;
import java.util.function.Consumer;

/// A progress bar that overwrites one line of stderr. It is displayed only on a terminal.
final class ProgressBar implements Backfill.ProgressListener, AutoCloseable {
  private static final int BAR_WIDTH = 30;
  private static final long REDRAW_INTERVAL_NANOS = 100_000_000;

  private final Terminal terminal;
  private final Consumer<String> failureHandler;
  private long lastDrawNanos = System.nanoTime() - REDRAW_INTERVAL_NANOS;

  ProgressBar(Terminal terminal, Consumer<String> failureHandler) {
    this.failureHandler = failureHandler;
    this.terminal = terminal;
  }

  @Override
  public void reportProgress(long bytesRead, long totalBytes) {
    if (terminal.interactive() && System.nanoTime() - lastDrawNanos >= REDRAW_INTERVAL_NANOS) {
      drawBar(bytesRead, totalBytes, "of " + Printer.formatNumber((totalBytes >> 20) + 1) + " MB");
    }
  }

  /// Runs the extractors of each of `projects` in order, and displays the progress.
  void runExtractors(List<ProjectMemory> projects, Journal.Effort effort) {
    for (int index = 0; index < projects.size(); index++) {
      if (terminal.interactive()) {
        drawBar(
            index,
            projects.size(),
            "extracting from project " + (index + 1) + " of " + projects.size());
      }
      projects.get(index).journal().learn(effort);
    }
  }

  private void drawBar(long completed, long total, String label) {
    lastDrawNanos = System.nanoTime();
    int percent = (int) Math.min(100, completed * 100 / Math.max(1, total));
    int filledWidth = percent * BAR_WIDTH / 100;
    redrawLine(
        "█".repeat(filledWidth)
            + "░".repeat(BAR_WIDTH - filledWidth)
            + " "
            + percent
            + "% "
            + label);
  }

  @Override
  public void reportFailure(String message) {
    close();
    failureHandler.accept(message);
  }

  /// Clears the bar's line.
  @Override
  public void close() {
    if (terminal.interactive()) {
      redrawLine("");
    }
  }

  private void redrawLine(String line) {
    terminal.err().print("\r\033[K" + line);
    terminal.err().flush();
  }
}
