/** Bytes at a target's addresses, wherever they are kept. */
@NullMarked
package dev.jfathom.core.memory;

import org.jspecify.annotations.NullMarked;
