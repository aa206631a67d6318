/** The target's CPU as data: its registers, and what its code does to the stack. */
@NullMarked
package dev.jfathom.core.arch;

import org.jspecify.annotations.NullMarked;
