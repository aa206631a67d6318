/** A recording in memory: interned stacks, threads and timed samples. */
@NullMarked
package dev.jfathom.core.profile;

import org.jspecify.annotations.NullMarked;
