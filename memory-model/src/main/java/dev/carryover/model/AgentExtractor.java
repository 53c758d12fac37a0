package dev.carryover.model;

import dev.carryover.Entry;
import dev.carryover.Turn;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.ExtractionResult;
import dev.carryover.spi.Proposal;
import dev.carryover.spi.RoutedExtractor;
import java.util.List;
import java.util.Optional;

/// The extractor of the back end `agent`, which sends each session only through the client and the
/// provider that ran it. A session for which they are unknown is sent nowhere, and keeps the
/// memories of the rules. It summarizes no digest, since a day may combine several clients.
final class AgentExtractor implements RoutedExtractor {
  private static final String UNSENT_TURNS_KEY = "turns of unknown clients";

  private final BackendConfig config;
  private final ModelLimits limits;

  /// Applies `limits`, and makes no call.
  private final ModelExtractor scheduler;

  AgentExtractor(BackendConfig config, ModelLimits limits) {
    this.config = config;
    this.limits = limits;
    scheduler = new ModelExtractor(config, limits);
  }

  @Override
  public boolean slow() {
    return true;
  }

  @Override
  public boolean ready(Backlog backlog) {
    return scheduler.ready(backlog);
  }

  @Override
  public int portion(List<Entry> pendingTurns) {
    return scheduler.portion(pendingTurns);
  }

  @Override
  public String getRoute(String agent) {
    return AgentClient.findByAgentName(agent)
        .map(client -> ClientRoutes.describeRoute(client, config))
        .orElse("");
  }

  @Override
  public List<Proposal> extract(Extraction extraction) {
    return extractResult(extraction).proposals();
  }

  @Override
  public ExtractionResult extractResult(Extraction extraction) {
    Optional<LanguageModel> model = findSessionModel(extraction.turns().getFirst().turn());
    if (model.isEmpty()) {
      new UsageTracker(extraction.state(), limits)
          .incrementCounter(UNSENT_TURNS_KEY, extraction.turns().size());
      return ExtractionResult.of(List.of());
    }
    return new ModelExtractor(model.get(), limits).extractResult(extraction);
  }

  /// Returns the model for the session of `turn`, or empty if its client or provider is unknown.
  Optional<LanguageModel> findSessionModel(Turn turn) {
    return AgentClient.findByAgentName(turn.agent())
        .flatMap(client ->
            switch (client) {
              case CLAUDE -> Optional.of(new ClaudeCli(config));
              case CODEX -> CodexCli.createForSession(config, turn.session());
              case GEMINI -> Optional.of(new GeminiCli(config));
              case OPENCODE -> OpenCodeCli.createForSession(config, turn.session());
            });
  }
}
