/** The registers and calling convention of 32-bit x86. */
@NullMarked
package dev.jfathom.core.arch.i386;

import org.jspecify.annotations.NullMarked;
