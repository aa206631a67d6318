/** Starts JVMs, workloads and jfathom itself for the end-to-end tests and the benchmark. */
package dev.jfathom.it.harness;
