/// JSON, YAML front matter, dates, hashes and file access, shared by the library modules and the
/// command. Not part of the public API.
@NullMarked
package dev.carryover.io;

import org.jspecify.annotations.NullMarked;
