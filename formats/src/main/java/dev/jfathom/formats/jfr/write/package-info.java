/**
 * Writes profiles as JFR chunks that other tools can read, and from which jfathom gets all back.
 */
@NullMarked
package dev.jfathom.formats.jfr.write;

import org.jspecify.annotations.NullMarked;
