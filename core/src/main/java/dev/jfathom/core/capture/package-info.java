/** A sample as a source captures it, and what takes samples and events. */
@NullMarked
package dev.jfathom.core.capture;

import org.jspecify.annotations.NullMarked;
