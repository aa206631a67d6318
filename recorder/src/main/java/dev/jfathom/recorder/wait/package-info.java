/** Records what threads wait for, without waking them: wall-clock time and lock contention. */
@NullMarked
package dev.jfathom.recorder.wait;

import org.jspecify.annotations.NullMarked;
