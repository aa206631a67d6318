/** Keeps a sample with all that its walk read, so that it can be walked again with no target. */
@NullMarked
package dev.jfathom.process.replay;

import org.jspecify.annotations.NullMarked;
