/** Writes collapsed stacks, and reads them whichever tool wrote them. */
@NullMarked
package dev.jfathom.formats.collapsed;

import org.jspecify.annotations.NullMarked;
