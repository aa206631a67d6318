/** Finds in /proc what perf would have told of new code, programs and processes. */
@NullMarked
package dev.jfathom.recorder.news;

import org.jspecify.annotations.NullMarked;
