/// The adapter for Gemini CLI: hook payloads and settings. Uses no other adapter.
@NullMarked
package dev.carryover.cli.agent.gemini;

import org.jspecify.annotations.NullMarked;
