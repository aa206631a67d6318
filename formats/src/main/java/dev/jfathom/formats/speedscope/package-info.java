/** Writes speedscope's own file format. */
@NullMarked
package dev.jfathom.formats.speedscope;

import org.jspecify.annotations.NullMarked;
