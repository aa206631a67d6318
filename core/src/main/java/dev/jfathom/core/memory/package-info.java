/** Bytes at a target's addresses, wherever they are kept, and the files that it maps. */
@NullMarked
package dev.jfathom.core.memory;

import org.jspecify.annotations.NullMarked;
