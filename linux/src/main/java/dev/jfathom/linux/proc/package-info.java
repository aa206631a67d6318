/** What /proc and /sys say about processes and the host. */
@NullMarked
package dev.jfathom.linux.proc;

import org.jspecify.annotations.NullMarked;
