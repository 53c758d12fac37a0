/// Terminal input and output, and the JSON views of items. It calls no other package of the CLI.
@NullMarked
package dev.carryover.cli.io;

import org.jspecify.annotations.NullMarked;
