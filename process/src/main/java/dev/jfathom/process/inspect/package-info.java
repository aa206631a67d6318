/** Takes snapshots of single threads, in a live process or a core file, and walks them. */
@NullMarked
package dev.jfathom.process.inspect;

import org.jspecify.annotations.NullMarked;
