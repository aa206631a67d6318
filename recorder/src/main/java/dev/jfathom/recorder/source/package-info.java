/** What a source of samples is, and the queue that all sources feed. */
@NullMarked
package dev.jfathom.recorder.source;

import org.jspecify.annotations.NullMarked;
