/// JSON, front matter and file access for Carryover's own modules. It has no public API.
@SuppressWarnings("module") // The modules that it exports to are compiled after it.
module dev.carryover.io {
  requires transitive dev.carryover;
  requires transitive tools.jackson.core;
  requires org.snakeyaml.engine;

  exports dev.carryover.io to
      dev.carryover.review,
      dev.carryover.sync,
      dev.carryover.team,
      dev.carryover.transcripts;
}
