/// The memory tools that a model calls, and the recognition of an agent's own tool calls.
@NullMarked
package dev.carryover.tools;

import org.jspecify.annotations.NullMarked;
