/** The thread-stop engine, alone and mixed with perf, against real processes. */
package dev.jfathom.it.engines;
