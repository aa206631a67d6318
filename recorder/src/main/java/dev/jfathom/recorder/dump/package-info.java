/** Takes a dump of all threads, and confirms what it seems to show. */
@NullMarked
package dev.jfathom.recorder.dump;

import org.jspecify.annotations.NullMarked;
