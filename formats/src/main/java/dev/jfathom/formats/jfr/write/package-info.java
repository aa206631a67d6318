/**
 * Writes profiles as JFR chunks that other tools can read, and that jfathom reads back losslessly.
 */
@NullMarked
package dev.jfathom.formats.jfr.write;

import org.jspecify.annotations.NullMarked;
