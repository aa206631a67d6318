/** The commands, their options, and what they print on a terminal. */
@NullMarked
package dev.jfathom.cli;

import org.jspecify.annotations.NullMarked;
