/** Takes a profile to the files and streams that were asked for, and messages to stderr. */
@NullMarked
package dev.jfathom.cli.output;

import org.jspecify.annotations.NullMarked;
