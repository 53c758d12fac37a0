/// Exchanges one user's memories between machines through a replicated directory.
module dev.carryover.sync {
  requires transitive dev.carryover;
  requires dev.carryover.io;

  exports dev.carryover.sync;
}
