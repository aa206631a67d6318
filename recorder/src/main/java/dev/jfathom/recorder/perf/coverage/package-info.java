/** Spreads perf events and rings over a target's threads, within a budget. */
@NullMarked
package dev.jfathom.recorder.perf.coverage;

import org.jspecify.annotations.NullMarked;
