/** Linux's interface to i386 programs on an x86-64 kernel. */
@NullMarked
package dev.jfathom.linux.abi.i386;

import org.jspecify.annotations.NullMarked;
