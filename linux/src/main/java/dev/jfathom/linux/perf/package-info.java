/** Perf events, their rings, and the records in them. */
@NullMarked
package dev.jfathom.linux.perf;

import org.jspecify.annotations.NullMarked;
