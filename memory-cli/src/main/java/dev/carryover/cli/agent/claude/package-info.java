/// The adapter for Claude Code: hook payloads and settings. Uses no other adapter.
@NullMarked
package dev.carryover.cli.agent.claude;

import org.jspecify.annotations.NullMarked;
