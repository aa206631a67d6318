/**
 * Turns linker symbols into the names that programmers wrote, spelled as {@code c++filt} spells
 * them. The parsers follow the grammar in section 5.1 of the Itanium C++ ABI, and the "v0 Symbol
 * Format" in the rustc book.
 */
@NullMarked
package dev.jfathom.elf.demangle;

import org.jspecify.annotations.NullMarked;
