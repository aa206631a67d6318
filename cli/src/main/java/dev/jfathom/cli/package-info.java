/** The entry point and one class for each command, which checks its command line and runs it. */
@NullMarked
package dev.jfathom.cli;

import org.jspecify.annotations.NullMarked;
