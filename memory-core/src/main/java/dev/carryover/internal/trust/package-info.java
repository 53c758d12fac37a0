/// Decides whose words an extracted memory rests on, and whether it is safe to activate. A web page
/// or a tool's output can make an agent or a model write anything, and a memory would make that
/// persistent.
@NullMarked
package dev.carryover.internal.trust;

import org.jspecify.annotations.NullMarked;
