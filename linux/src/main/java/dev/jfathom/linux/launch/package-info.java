/** Starts a command as our own caller would have, and reaps it. */
@NullMarked
package dev.jfathom.linux.launch;

import org.jspecify.annotations.NullMarked;
