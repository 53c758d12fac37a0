/// Merges the snapshots of other replicas into the store. Uses `transfer` and earlier packages.
@NullMarked
package dev.carryover.internal.replication;

import org.jspecify.annotations.NullMarked;
