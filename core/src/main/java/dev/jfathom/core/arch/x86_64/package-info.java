/** The registers and calling convention of x86-64. */
@NullMarked
package dev.jfathom.core.arch.x86_64;

import org.jspecify.annotations.NullMarked;
