package dev.carryover.springboot;

import dev.carryover.MemoryConfigException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/// Reports an invalid configuration at startup with its message instead of a stack trace.
final class ConfigFailureAnalyzer extends AbstractFailureAnalyzer<MemoryConfigException> {
  @Override
  protected FailureAnalysis analyze(Throwable rootFailure, MemoryConfigException cause) {
    return new FailureAnalysis(
        cause.getMessage(), "Correct the application's carryover.* properties.", cause);
  }
}
