/** A profile and its viewer as one HTML file. */
@NullMarked
package dev.jfathom.formats.html;

import org.jspecify.annotations.NullMarked;
