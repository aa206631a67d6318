/** Profiles as lines of text, for people and for other tools. */
@NullMarked
package dev.jfathom.formats.text;

import org.jspecify.annotations.NullMarked;
