/** Writes thread dumps, for people and for programs. */
@NullMarked
package dev.jfathom.formats.dump;

import org.jspecify.annotations.NullMarked;
