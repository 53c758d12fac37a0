/// Replicates one owner's memories between stores. `memory-sync` has the transport for a directory.
@NullMarked
package dev.carryover.replication;

import org.jspecify.annotations.NullMarked;
