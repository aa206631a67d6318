/** Acts on a running process: reads its memory and its clocks, and suspends its threads. */
@NullMarked
package dev.jfathom.linux.process;

import org.jspecify.annotations.NullMarked;
