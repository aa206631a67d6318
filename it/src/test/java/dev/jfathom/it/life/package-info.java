/** Targets that start, change and end under the profiler, and profilers that end under them. */
package dev.jfathom.it.life;
