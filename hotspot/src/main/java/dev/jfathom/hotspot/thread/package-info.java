/** The VM's threads: their names, their states, and whose work they do. */
@NullMarked
package dev.jfathom.hotspot.thread;

import org.jspecify.annotations.NullMarked;
