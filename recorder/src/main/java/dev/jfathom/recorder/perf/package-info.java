/** The source that samples CPU time by perf events. */
@NullMarked
package dev.jfathom.recorder.perf;

import org.jspecify.annotations.NullMarked;
