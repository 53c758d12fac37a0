/// The `sync` command, and the setting that makes it run at the start and end of a session.
@NullMarked
package dev.carryover.cli.sync;

import org.jspecify.annotations.NullMarked;
