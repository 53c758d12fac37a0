package dev.carryover.cli.commands.memory;

import dev.carryover.Filter;
import dev.carryover.Kind;
import dev.carryover.Scope;
import dev.carryover.cli.command.DateRangeOptions;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// The options that filter a listing or a search.
final class FilterOptions {
  @Option(names = "--all", description = "Include archived and superseded memories.")
  private boolean includeAllStatuses;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      split = ",",
      description = "Filter by kind; separate several with commas.")
  private Kind[] kinds = {};

  @Option(
      names = "--scope",
      paramLabel = "SCOPE",
      split = ",",
      description = "Filter by scope; separate several with commas.")
  private Scope[] scopes = {};

  @Option(
      names = "--tag",
      paramLabel = "TAG",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      description = "Filter by tag; a memory must have all specified tags.")
  private String[] tags = {};

  @Option(names = "--always-apply", description = "Only the memories that always apply.")
  private boolean alwaysApplyOnly;

  @Mixin private DateRangeOptions dateRange = new DateRangeOptions();

  Filter toFilter() {
    return dateRange.applyTo(
        (includeAllStatuses ? Filter.ALL : Filter.LIVE)
            .withKinds(kinds).withScopes(scopes).withTags(tags).toBuilder()
                .alwaysApplyOnly(alwaysApplyOnly)
                .build());
  }
}
