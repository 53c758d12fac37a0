/// [Transcripts] finds the transcripts of coding agents, and reads them into turns or into a
/// project's journal.
@NullMarked
package dev.carryover.transcripts;

import org.jspecify.annotations.NullMarked;
