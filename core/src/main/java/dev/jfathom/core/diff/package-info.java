/** Compares two profiles by share, and tells a change from sampling noise. */
@NullMarked
package dev.jfathom.core.diff;

import org.jspecify.annotations.NullMarked;
