package dev.carryover.model;

/// The values of the option `backend`: the CLI or HTTP API through which the model is called.
enum Backend {
  AGENT,
  CLAUDE,
  CODEX,
  ANTHROPIC,
  OPENAI,
  OLLAMA
}
