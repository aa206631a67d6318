/** Class metadata: methods, their names and lines, and the offsets of fields. */
@NullMarked
package dev.jfathom.hotspot.meta;

import org.jspecify.annotations.NullMarked;
