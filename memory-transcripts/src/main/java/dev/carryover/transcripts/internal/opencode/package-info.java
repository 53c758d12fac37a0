/// Finds and reads the transcripts of OpenCode.
@NullMarked
package dev.carryover.transcripts.internal.opencode;

import org.jspecify.annotations.NullMarked;
