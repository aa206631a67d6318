/** Recognises the runtime in an address space, and wires its unwinders. */
@NullMarked
package dev.jfathom.recorder.target;

import org.jspecify.annotations.NullMarked;
