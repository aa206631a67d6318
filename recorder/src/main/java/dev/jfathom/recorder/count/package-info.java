/** Records what the target does rather than its time: allocations, calls and perf's events. */
@NullMarked
package dev.jfathom.recorder.count;

import org.jspecify.annotations.NullMarked;
