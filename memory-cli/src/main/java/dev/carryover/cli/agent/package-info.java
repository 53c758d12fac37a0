/// The [dev.carryover.cli.agent.Agent] interface and the utilities that its implementations share.
/// Uses `agent.settings` and memory-transcripts.
@NullMarked
package dev.carryover.cli.agent;

import org.jspecify.annotations.NullMarked;
