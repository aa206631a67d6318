/** The instruction set that x86-64 and i386 share: its decoder and its tracer. */
@NullMarked
package dev.jfathom.core.arch.x86;

import org.jspecify.annotations.NullMarked;
