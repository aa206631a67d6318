/** HotSpot's frames on aarch64. */
@NullMarked
package dev.jfathom.hotspot.unwind.aarch64;

import org.jspecify.annotations.NullMarked;
