package dev.carryover.chat;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Executor;

/// The configuration of an adapter.
///
/// @param executor runs the slow extractors, the update of the rankers' derived data, and archiving
/// @param toolMapper identifies the application's shell, read and edit tools
/// @param offersTools true if the model has the memory tools, so that the brief can name `recall`
public record ExchangeOptions(Executor executor, ToolMapper toolMapper, boolean offersTools) {
  /// Runs all work on the caller's thread, with the default mapper and no memory tools.
  public static final ExchangeOptions DEFAULT =
      new ExchangeOptions(Runnable::run, ToolMapper.DEFAULT, false);

  /// Rejects null values.
  public ExchangeOptions {
    requireNonNull(executor, "executor");
    requireNonNull(toolMapper, "toolMapper");
  }

  /// Returns a copy with `executor`.
  public ExchangeOptions withExecutor(Executor executor) {
    return new ExchangeOptions(executor, toolMapper, offersTools);
  }

  /// Returns a copy with `toolMapper`.
  public ExchangeOptions withToolMapper(ToolMapper toolMapper) {
    return new ExchangeOptions(executor, toolMapper, offersTools);
  }

  /// Returns a copy in which the model has the memory tools.
  public ExchangeOptions withTools() {
    return new ExchangeOptions(executor, toolMapper, true);
  }
}
