/** Wires a target's unwinders, and collects its samples into a profile. */
@NullMarked
package dev.jfathom.recorder.target;

import org.jspecify.annotations.NullMarked;
