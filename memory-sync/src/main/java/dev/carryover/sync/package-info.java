/// Exchanges one user's memories between machines. Start with [dev.carryover.sync.DirectorySync].
@NullMarked
package dev.carryover.sync;

import org.jspecify.annotations.NullMarked;
