/** Profiles and their comparisons as text for people. */
@NullMarked
package dev.jfathom.formats.text;

import org.jspecify.annotations.NullMarked;
