/**
 * Decompresses Zstandard (RFC 8878), with no dictionaries and no check of checksums. The libraries
 * for Java need native code or {@code sun.misc.Unsafe}, which are unfit for untrusted input.
 */
@NullMarked
package dev.jfathom.elf.zstd;

import org.jspecify.annotations.NullMarked;
