package dev.carryover.springboot;

import dev.carryover.Carryover;

/// A bean that changes the auto-configured [Carryover], for example to give each project its own
/// settings.
@FunctionalInterface
public interface CarryoverBuilderCustomizer {
  /// Changes `builder`, to which the properties and the plugin beans have been applied.
  void customize(Carryover.Builder builder);
}
