/** Checks that what was cached about a target is still true of it. */
@NullMarked
package dev.jfathom.hotspot.cache;

import org.jspecify.annotations.NullMarked;
