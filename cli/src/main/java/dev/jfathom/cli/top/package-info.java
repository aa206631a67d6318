/**
 * The live view of a recording. {@link dev.jfathom.cli.top.History} sums up the slices, a dashboard
 * turns the sums and the keys into lines, and only the screen does terminal I/O.
 */
@NullMarked
package dev.jfathom.cli.top;

import org.jspecify.annotations.NullMarked;
