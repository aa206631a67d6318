/** Runs a recording from start to finish. */
@NullMarked
package dev.jfathom.recorder;

import org.jspecify.annotations.NullMarked;
