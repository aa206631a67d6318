/** What takes samples, an engine or a probe, and the sinks that an engine hands them to. */
@NullMarked
package dev.jfathom.recorder.capture;

import org.jspecify.annotations.NullMarked;
