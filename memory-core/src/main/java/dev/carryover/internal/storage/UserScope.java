package dev.carryover.internal.storage;

import dev.carryover.Memory;
import dev.carryover.Scope;
import dev.carryover.store.StateTable;
import dev.carryover.store.Tables;
import java.util.List;

/// The pseudo-project that stores an owner's memories of user scope and the owner's state.
public final class UserScope {
  /// The project id of the user scope. A real project's id is never blank.
  public static final String ID = "";

  private UserScope() {}

  /// Returns the ids of the scopes that a project reads: `projectId`, then [#ID].
  static List<String> listScopeIds(String projectId) {
    return projectId.equals(ID) ? List.of(ID) : List.of(projectId, ID);
  }

  /// Returns the id of the scope that stores `memory`, which belongs to `projectId`.
  public static String getScopeId(Memory memory, String projectId) {
    return memory.scope() == Scope.USER ? ID : projectId;
  }

  public static StateTable getState(Tables tables) {
    return tables.getStateTable(ID);
  }

  /// Returns the state table of the user scope, creating that scope if necessary.
  public static StateTable getWritableState(Tables tables) {
    if (tables.findProject(ID).isEmpty()) {
      tables.putProject(ProjectListing.createUnlistedProject(ID));
    }
    return getState(tables);
  }
}
