/** DWARF call frame information: decides the rule for an address, and executes it. */
@NullMarked
package dev.jfathom.elf.cfi;

import org.jspecify.annotations.NullMarked;
