/** Recognises the runtime in an address space, and wires its unwinders. */
@NullMarked
package dev.jfathom.process.unwind;

import org.jspecify.annotations.NullMarked;
