/// Finds and reads the transcripts of Codex.
@NullMarked
package dev.carryover.transcripts.internal.codex;

import org.jspecify.annotations.NullMarked;
