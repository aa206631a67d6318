/** The runtime's threads, with their names, states and locks. */
@NullMarked
package dev.jfathom.coreclr.thread;

import org.jspecify.annotations.NullMarked;
