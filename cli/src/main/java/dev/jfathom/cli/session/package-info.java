/** A run of record or top, from its start to the exit status, and the signals that end it. */
@NullMarked
package dev.jfathom.cli.session;

import org.jspecify.annotations.NullMarked;
