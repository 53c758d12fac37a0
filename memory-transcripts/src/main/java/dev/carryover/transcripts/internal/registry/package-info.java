/// The list of supported agents.
@NullMarked
package dev.carryover.transcripts.internal.registry;

import org.jspecify.annotations.NullMarked;
