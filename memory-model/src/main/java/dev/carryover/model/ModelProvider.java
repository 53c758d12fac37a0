package dev.carryover.model;

import dev.carryover.MemoryException;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.ExtractorProvider;
import dev.carryover.spi.Options;
import java.time.Duration;

/// Provides the extractor `model`. Its option `backend` is `agent`, `claude`, `codex`, `anthropic`,
/// `openai` or `ollama`. No process is started and no connection is opened before the first call.
public final class ModelProvider implements ExtractorProvider {
  /// A local server's context window is often 4,096 tokens, and it silently truncates longer input.
  private static final int LOCAL_SERVER_INPUT_TOKENS = 1_800;

  /// Creates the provider.
  public ModelProvider() {}

  @Override
  public String name() {
    return "model";
  }

  @Override
  public Extractor create(Options options) {
    BackendConfig config = BackendConfig.fromOptions(options, System.getenv());
    ModelLimits defaults = ModelLimits.DEFAULT;
    boolean hasSmallContext =
        config.backend() == Backend.OLLAMA
            || (config.backend() == Backend.OPENAI && config.baseUrl().isPresent());
    int inputTokens =
        (int)
            options.getNumber(
                "input_tokens",
                hasSmallContext ? LOCAL_SERVER_INPUT_TOKENS : defaults.maxInputTokens());
    if (inputTokens < ModelLimits.MIN_INPUT_TOKENS) {
      throw new MemoryException(
          "The model's option 'input_tokens' must be "
              + ModelLimits.MIN_INPUT_TOKENS
              + " or more, but was "
              + inputTokens
              + ".");
    }
    double cooldownMinutes =
        options.getNumber("cooldown_minutes", (double) defaults.cooldown().toMinutes());
    ModelLimits limits =
        new ModelLimits(
            (int) options.getNumber("batch", defaults.batchTurns()),
            Duration.ofSeconds((long) (cooldownMinutes * 60)),
            (int) options.getNumber("daily_calls", defaults.maxDailyCalls()),
            inputTokens);
    return config.backend() == Backend.AGENT
        ? new AgentExtractor(config, limits)
        : new ModelExtractor(config, limits);
  }
}
