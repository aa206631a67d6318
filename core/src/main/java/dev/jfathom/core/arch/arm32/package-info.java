/** The registers and instructions of 32-bit ARM, in its ARM and Thumb states. */
@NullMarked
package dev.jfathom.core.arch.arm32;

import org.jspecify.annotations.NullMarked;
