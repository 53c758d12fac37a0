/// Review of a project's memories. [ReviewScanner] lists the memories that need a decision, a
/// [Resolution] applies one, and a [Promotion] moves an established rule into an instruction file.
@NullMarked
package dev.carryover.review;

import org.jspecify.annotations.NullMarked;
