/** Takes a dump of all threads, and confirms what it seems to show. */
@NullMarked
package dev.jfathom.process.dump;

import org.jspecify.annotations.NullMarked;
