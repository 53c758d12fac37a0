/// The adapter for OpenCode: hook payloads and settings. Uses no other adapter.
@NullMarked
package dev.carryover.cli.agent.opencode;

import org.jspecify.annotations.NullMarked;
