/** The programs and libraries that a process has loaded, and the file behind each. */
@NullMarked
package dev.jfathom.elf.loaded;

import org.jspecify.annotations.NullMarked;
