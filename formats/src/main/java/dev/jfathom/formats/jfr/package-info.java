/**
 * What the reader and the writer of JFR files agree on. docs/reference/formats.md describes the
 * layout, which later releases must read.
 */
@NullMarked
package dev.jfathom.formats.jfr;

import org.jspecify.annotations.NullMarked;
