/** HotSpot's frames on 32-bit ARM. */
@NullMarked
package dev.jfathom.hotspot.unwind.arm32;

import org.jspecify.annotations.NullMarked;
