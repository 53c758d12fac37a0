/// Measures rankers and settings on a project's own data. Start with [ConfigurationComparer].
@NullMarked
package dev.carryover.eval;

import org.jspecify.annotations.NullMarked;
