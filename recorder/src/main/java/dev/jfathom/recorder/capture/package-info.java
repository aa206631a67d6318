/** Engines that take snapshots of a target's running threads. */
@NullMarked
package dev.jfathom.recorder.capture;

import org.jspecify.annotations.NullMarked;
