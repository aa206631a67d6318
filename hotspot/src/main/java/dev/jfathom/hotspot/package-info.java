/** Opens a HotSpot VM in a target's memory, and gives its unwinder, threads and allocations. */
@NullMarked
package dev.jfathom.hotspot;

import org.jspecify.annotations.NullMarked;
