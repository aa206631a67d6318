/** Java objects in the heap, under any collector and pointer format. */
@NullMarked
package dev.jfathom.hotspot.heap;

import org.jspecify.annotations.NullMarked;
