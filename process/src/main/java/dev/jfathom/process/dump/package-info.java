/** Takes a dump of all threads, and confirms any deadlocks and safepoint delays in it. */
@NullMarked
package dev.jfathom.process.dump;

import org.jspecify.annotations.NullMarked;
