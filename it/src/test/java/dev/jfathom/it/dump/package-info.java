/** Thread dumps of processes and cores, against what their programs state, jstack and gdb. */
package dev.jfathom.it.dump;
