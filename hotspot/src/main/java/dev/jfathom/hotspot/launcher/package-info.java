/** The command line of the java launcher, and the version of an installed JDK. */
@NullMarked
package dev.jfathom.hotspot.launcher;

import org.jspecify.annotations.NullMarked;
