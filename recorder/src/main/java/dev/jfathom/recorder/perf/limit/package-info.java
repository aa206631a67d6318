/** Watches events that a target can fire at any rate, for a bounded share of its time. */
@NullMarked
package dev.jfathom.recorder.perf.limit;

import org.jspecify.annotations.NullMarked;
