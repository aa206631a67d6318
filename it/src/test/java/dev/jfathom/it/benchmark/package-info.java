/** Measures what profiling costs, beside async-profiler. Run it with {@code scripts/benchmark}. */
package dev.jfathom.it.benchmark;
