/** Linux's interface to aarch64 programs. */
@NullMarked
package dev.jfathom.linux.abi.aarch64;

import org.jspecify.annotations.NullMarked;
