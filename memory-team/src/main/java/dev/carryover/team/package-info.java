/// Exchange of memories with a team. [TeamExchange] shares memories, and compares a project with
/// each remote: a directory in the repository, or a common store. A [TeamChangeSet] accepts,
/// ignores or sends the differences.
@NullMarked
package dev.carryover.team;

import org.jspecify.annotations.NullMarked;
