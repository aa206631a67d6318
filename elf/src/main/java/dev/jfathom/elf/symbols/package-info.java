/** Indexes binaries, to find the symbol for an address and the address for a symbol. */
@NullMarked
package dev.jfathom.elf.symbols;

import org.jspecify.annotations.NullMarked;
