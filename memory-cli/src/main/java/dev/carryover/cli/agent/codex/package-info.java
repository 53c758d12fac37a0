/// The adapter for Codex: hook payloads and settings. Uses no other adapter.
@NullMarked
package dev.carryover.cli.agent.codex;

import org.jspecify.annotations.NullMarked;
