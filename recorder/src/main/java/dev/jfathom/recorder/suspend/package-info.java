/** Samples CPU time by suspending one running thread at a time, alone or beside perf. */
@NullMarked
package dev.jfathom.recorder.suspend;

import org.jspecify.annotations.NullMarked;
