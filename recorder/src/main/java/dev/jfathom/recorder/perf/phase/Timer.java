package dev.jfathom.recorder.perf.phase;

import dev.jfathom.linux.perf.PerfEvent;
import dev.jfathom.linux.perf.SampleFilter;

/**
 * A phase timer for one CPU. Its samples, and those of its inherited copies, carry its id.
 *
 * @param intervalNanos the CPU time between the samples that are kept
 */
record Timer(PerfEvent event, long id, SampleFilter.Kind kind, int cpuIndex, long intervalNanos) {}
