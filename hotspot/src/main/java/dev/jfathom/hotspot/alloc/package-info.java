/** The VM's slow paths of allocation, and its counts of each thread's bytes. */
@NullMarked
package dev.jfathom.hotspot.alloc;

import org.jspecify.annotations.NullMarked;
