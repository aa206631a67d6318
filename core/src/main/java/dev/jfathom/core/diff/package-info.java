/** Compares two profiles, and tells a change from the noise of sampling and of real runs. */
@NullMarked
package dev.jfathom.core.diff;

import org.jspecify.annotations.NullMarked;
