/**
 * Turns linker symbols into the names that programmers wrote, spelled as {@code c++filt} spells
 * them. The parsers follow the grammar in section 5.1 of the Itanium C++ ABI.
 */
@NullMarked
package dev.jfathom.elf.demangle;

import org.jspecify.annotations.NullMarked;
