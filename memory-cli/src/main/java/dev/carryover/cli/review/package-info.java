/// The `review` and `promote` commands, over `dev.carryover.review`. Uses `command`, `home` and
/// `io`.
@NullMarked
package dev.carryover.cli.review;

import org.jspecify.annotations.NullMarked;
