/** Samples as a source captures them, and the interface that receives samples and events. */
@NullMarked
package dev.jfathom.core.capture;

import org.jspecify.annotations.NullMarked;
