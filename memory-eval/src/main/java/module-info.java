/// Compares two configurations on a project's own journal.
module dev.carryover.eval {
  requires transitive dev.carryover;

  exports dev.carryover.eval;
}
