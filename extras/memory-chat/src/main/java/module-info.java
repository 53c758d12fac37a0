/// The code that the adapters for chat frameworks share.
module dev.carryover.chat {
  requires transitive dev.carryover;
  requires transitive dev.carryover.tools;
  requires com.github.benmanes.caffeine;
  requires tools.jackson.databind;

  exports dev.carryover.chat;
}
