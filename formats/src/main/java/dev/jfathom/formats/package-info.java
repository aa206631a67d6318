/** Picks the writer for a format, and puts its output safely into a file. */
@NullMarked
package dev.jfathom.formats;

import org.jspecify.annotations.NullMarked;
