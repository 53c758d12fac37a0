/// Finds the memories that need a decision, and promotes rules to instruction files.
module dev.carryover.review {
  requires transitive dev.carryover;
  requires dev.carryover.io;
  requires io.github.javadiffutils;

  exports dev.carryover.review;
}
