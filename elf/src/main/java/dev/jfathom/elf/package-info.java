/** Unwinds and names the C and C++ code that a process has loaded. */
@NullMarked
package dev.jfathom.elf;

import org.jspecify.annotations.NullMarked;
