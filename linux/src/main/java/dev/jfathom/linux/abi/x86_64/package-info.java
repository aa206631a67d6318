/** Linux's interface to x86-64 programs. */
@NullMarked
package dev.jfathom.linux.abi.x86_64;

import org.jspecify.annotations.NullMarked;
