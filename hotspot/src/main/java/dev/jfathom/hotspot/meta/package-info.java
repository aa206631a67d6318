/** Metadata: classes and the offsets of their fields, and methods with their names and lines. */
@NullMarked
package dev.jfathom.hotspot.meta;

import org.jspecify.annotations.NullMarked;
