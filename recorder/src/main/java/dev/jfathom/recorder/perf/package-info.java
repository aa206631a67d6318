/** The engine that samples by perf events, and the backlog that keeps its rings drained. */
@NullMarked
package dev.jfathom.recorder.perf;

import org.jspecify.annotations.NullMarked;
