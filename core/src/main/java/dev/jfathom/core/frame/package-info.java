/** Named frames, and the table that gives each a number. */
@NullMarked
package dev.jfathom.core.frame;

import org.jspecify.annotations.NullMarked;
