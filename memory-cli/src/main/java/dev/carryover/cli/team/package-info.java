/// The `share` and `team` commands, over `dev.carryover.team`. `TeamNotice` runs in the session
/// start hook. Uses `command`, `home` and `io`.
@NullMarked
package dev.carryover.cli.team;

import org.jspecify.annotations.NullMarked;
