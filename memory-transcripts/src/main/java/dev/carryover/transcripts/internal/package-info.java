/// Streams JSON Lines transcripts into turns, and resumes from a stored position. Independent of
/// any agent.
@NullMarked
package dev.carryover.transcripts.internal;

import org.jspecify.annotations.NullMarked;
