/** Saves what a mounted virtual thread has in the heap: its name, and the frames not yet thawed. */
@NullMarked
package dev.jfathom.hotspot.continuation;

import org.jspecify.annotations.NullMarked;
