/// The streaming interface to a transcript: a [TranscriptFormat] passes turns, positions and
/// problems to a [TranscriptSink].
@NullMarked
package dev.carryover.transcripts.format;

import org.jspecify.annotations.NullMarked;
