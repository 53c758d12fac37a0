/// Shares memories with a team, through a repository or a common store.
module dev.carryover.team {
  requires transitive dev.carryover;
  requires dev.carryover.io;

  exports dev.carryover.team;
}
