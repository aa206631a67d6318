/**
 * HotSpot's frames. Each pc is turned into a {@link dev.jfathom.hotspot.unwind.Site} once, which
 * then unwinds every frame with that pc.
 */
@NullMarked
package dev.jfathom.hotspot.unwind;

import org.jspecify.annotations.NullMarked;
