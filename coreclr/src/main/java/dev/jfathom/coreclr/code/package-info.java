/** Finds the code at a pc: a method that the JIT has compiled, a precompiled one, or a stub. */
@NullMarked
package dev.jfathom.coreclr.code;

import org.jspecify.annotations.NullMarked;
