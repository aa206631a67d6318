/** Finds the threads of a process that have run, by their clocks in /proc. */
@NullMarked
package dev.jfathom.recorder.threads;

import org.jspecify.annotations.NullMarked;
