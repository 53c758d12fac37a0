/// Finds and reads the transcripts of Gemini CLI.
@NullMarked
package dev.carryover.transcripts.internal.gemini;

import org.jspecify.annotations.NullMarked;
