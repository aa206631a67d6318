/**
 * Reads JFR files. The JDK's own parser is not used: it cannot stop at the last whole chunk of a
 * file that was cut short, hides constants that no event refers to, and makes objects for every
 * frame.
 */
@NullMarked
package dev.jfathom.formats.jfr.read;

import org.jspecify.annotations.NullMarked;
