/** HotSpot's frames on x86-64. */
@NullMarked
package dev.jfathom.hotspot.unwind.x86_64;

import org.jspecify.annotations.NullMarked;
