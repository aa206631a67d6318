/** Bounds-checked views of little-endian ELF files, on disk or loaded in a process. */
@NullMarked
package dev.jfathom.elf.file;

import org.jspecify.annotations.NullMarked;
