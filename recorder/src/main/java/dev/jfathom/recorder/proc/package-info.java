/** Finds in /proc the events that perf would have reported: new code, programs and processes. */
@NullMarked
package dev.jfathom.recorder.proc;

import org.jspecify.annotations.NullMarked;
