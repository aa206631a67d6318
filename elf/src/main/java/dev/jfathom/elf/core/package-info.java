/** Core files of the kernel and of gdb: a dead process's memory, files and threads. */
@NullMarked
package dev.jfathom.elf.core;

import org.jspecify.annotations.NullMarked;
