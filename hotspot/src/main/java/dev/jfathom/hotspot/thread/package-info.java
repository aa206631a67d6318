/** The VM's threads and their Java names. */
@NullMarked
package dev.jfathom.hotspot.thread;

import org.jspecify.annotations.NullMarked;
