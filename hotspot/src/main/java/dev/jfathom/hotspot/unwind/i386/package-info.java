/** HotSpot's frames on i386. */
@NullMarked
package dev.jfathom.hotspot.unwind.i386;

import org.jspecify.annotations.NullMarked;
