/// Selects the transcripts to capture, and tracks the sessions whose transcripts may still grow.
/// Uses the `agent` packages.
@NullMarked
package dev.carryover.cli.capture;

import org.jspecify.annotations.NullMarked;
