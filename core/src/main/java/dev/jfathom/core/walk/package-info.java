/** The one loop that turns a snapshot into a stack, and its contract with unwinders. */
@NullMarked
package dev.jfathom.core.walk;

import org.jspecify.annotations.NullMarked;
