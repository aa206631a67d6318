/** The registers, calling convention and instructions of aarch64. */
@NullMarked
package dev.jfathom.core.arch.aarch64;

import org.jspecify.annotations.NullMarked;
