/// Stores the turns of transcripts in the journals of their projects.
@NullMarked
package dev.carryover.transcripts.internal.capture;

import org.jspecify.annotations.NullMarked;
