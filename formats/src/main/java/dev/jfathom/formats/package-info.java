/** Picks the reader or writer for a format, and puts what is written safely into a file. */
@NullMarked
package dev.jfathom.formats;

import org.jspecify.annotations.NullMarked;
