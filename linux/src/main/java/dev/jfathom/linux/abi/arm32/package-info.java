/** Linux's interface to 32-bit ARM programs on an aarch64 kernel. */
@NullMarked
package dev.jfathom.linux.abi.arm32;

import org.jspecify.annotations.NullMarked;
