/** What /proc and /sys say about processes and the host, and the files that a process sees. */
@NullMarked
package dev.jfathom.linux.proc;

import org.jspecify.annotations.NullMarked;
