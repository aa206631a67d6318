/** Thread dumps of live JVMs, against what their programs state and against jstack. */
package dev.jfathom.it.dump;
