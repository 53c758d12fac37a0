package dev.carryover.replication;

/// Identifies a memory on all replicas.
///
/// @param scope [#USER_SCOPE], or a hash of the remote of the memory's project
/// @param id the memory's id
public record MemoryKey(String scope, String id) {
  /// The scope of the memories that apply to all projects.
  public static final String USER_SCOPE = "user";

  /// Returns true if the memory applies to all projects.
  public boolean isUserScope() {
    return scope.equals(USER_SCOPE);
  }
}
