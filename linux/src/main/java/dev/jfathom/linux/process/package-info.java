/** Acts on a process: starts it, reads its memory and its clock, signals it. */
@NullMarked
package dev.jfathom.linux.process;

import org.jspecify.annotations.NullMarked;
