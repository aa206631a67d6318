/** Finds the process that a user means, names its program, and says why it cannot be profiled. */
@NullMarked
package dev.jfathom.process.find;

import org.jspecify.annotations.NullMarked;
