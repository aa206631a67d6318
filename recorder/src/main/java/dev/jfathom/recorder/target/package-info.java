/**
 * Opens the processes that are sampled, wires their unwinders, and turns samples into a profile.
 */
@NullMarked
package dev.jfathom.recorder.target;

import org.jspecify.annotations.NullMarked;
