/// Finds and reads the transcripts of Claude Code.
@NullMarked
package dev.carryover.transcripts.internal.claude;

import org.jspecify.annotations.NullMarked;
