/** Samples by holding one running thread at a time, alone or where perf's copy is not enough. */
@NullMarked
package dev.jfathom.recorder.stop;

import org.jspecify.annotations.NullMarked;
