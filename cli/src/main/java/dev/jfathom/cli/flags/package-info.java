/** The groups of options that several commands share, and the values that they take. */
@NullMarked
package dev.jfathom.cli.flags;

import org.jspecify.annotations.NullMarked;
