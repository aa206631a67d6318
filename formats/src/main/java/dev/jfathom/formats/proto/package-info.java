/** Writes the two formats that are protocol buffers: pprof, and OpenTelemetry's profiles. */
@NullMarked
package dev.jfathom.formats.proto;

import org.jspecify.annotations.NullMarked;
