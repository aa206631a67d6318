/** Calls into the kernel and the C library. */
@NullMarked
package dev.jfathom.linux.sys;

import org.jspecify.annotations.NullMarked;
