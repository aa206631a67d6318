/** Follows the processes of a recording, walks their samples, and builds the slices. */
@NullMarked
package dev.jfathom.recorder.collect;

import org.jspecify.annotations.NullMarked;
