/// Reads the transcripts of Claude Code, Codex, Gemini CLI and OpenCode.
module dev.carryover.transcripts {
  requires transitive dev.carryover;
  requires dev.carryover.io;
  requires java.sql;

  exports dev.carryover.transcripts;
  exports dev.carryover.transcripts.format;
}
