/**
 * BPF programs, which are assembled here and need no compiler. They only copy: the walk stays in
 * Java. The kernel frees each program and map when its last descriptor closes, and nothing is
 * pinned.
 */
@NullMarked
package dev.jfathom.linux.bpf;

import org.jspecify.annotations.NullMarked;
