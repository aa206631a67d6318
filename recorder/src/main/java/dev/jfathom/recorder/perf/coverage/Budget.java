package dev.jfathom.recorder.perf.coverage;

import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.linux.proc.Host;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.Status;
import dev.jfathom.linux.sys.Syscall;

/**
 * What perf may use.
 *
 * @param descriptors one for each event
 * @param lockedBytes for all rings together
 */
public record Budget(int descriptors, long lockedBytes) {
  /**
   * The most descriptors that are used, however many are allowed, since each event costs the kernel
   * over a kilobyte.
   */
  static final int MAX_DESCRIPTORS = 32_768;

  /** The smallest ring buffer, which has room for two samples. */
  static final int MIN_RING = 128 << 10;

  /** The descriptors that are left for ELF files, /proc and the output. */
  private static final int SPARE_DESCRIPTORS = 64;

  /**
   * The usual limit on all ring buffers together, which are resident memory. It is exceeded only to
   * give each its {@link EventSource#fairRingSize}.
   */
  private static final long ALL_RINGS = 32 << 20;

  /**
   * Below this sampling period, {@link #ALL_RINGS} is scaled up with the rate, or a ring would fill
   * in milliseconds.
   */
  private static final long SHORT_PERIOD_NANOS = 1_000_000;

  /** About how long a busy host or our own garbage collector can keep the reader from running. */
  private static final long STALL_NANOS = 125_000_000;

  /** What this process's limits leave. */
  public static Budget available() {
    ProcessFiles self = ProcessFiles.self();
    long free = Host.descriptorLimit() - self.descriptors().length - SPARE_DESCRIPTORS;
    boolean mayLockAny = self.status().orElseThrow().has(Status.CAP_IPC_LOCK);
    long lockable = Host.lockedMemoryLimit() + Host.perfBytesPerCpu() * Host.cpus().length;
    return new Budget(Math.clamp(free, 1, MAX_DESCRIPTORS), mayLockAny ? Long.MAX_VALUE : lockable);
  }

  /** The size of each ring if there are this many: a power of two. */
  int ringSize(int rings, EventSource source) {
    return ringSize(rings, source.periodNanos(), source.recordSize(), source.fairRingSize());
  }

  int ringSize(int rings, long periodNanos, int recordSize, int fairSize) {
    long forStall = 2 * Math.ceilDiv(STALL_NANOS, periodNanos) * recordSize;
    long total =
        periodNanos < SHORT_PERIOD_NANOS ? ALL_RINGS * SHORT_PERIOD_NANOS / periodNanos : ALL_RINGS;
    long wanted = Math.max(fairSize, Math.min(forStall, total / rings));
    long allowed = lockedBytes / rings - Syscall.PAGE_SIZE;
    return (int) Long.highestOneBit(Math.min(wanted, Math.max(MIN_RING, allowed)));
  }

  /**
   * How many threads can each have their events and a ring of {@link EventSource#fairRingSize}; at
   * least one.
   */
  int fairRings(EventSource source) {
    return Math.clamp(
        lockedBytes / (source.fairRingSize() + Syscall.PAGE_SIZE),
        1,
        Math.max(1, descriptors / source.triggers()));
  }

  /** What is left once this many threads have an event on each CPU, and each CPU has a ring. */
  public Budget leftAfter(int threads, int cpus, EventSource source) {
    long ringBytes = (long) cpus * (ringSize(cpus, source) + Syscall.PAGE_SIZE);
    return new Budget(
        Math.clamp(descriptors - (threads + 1L) * cpus, 0, descriptors),
        Math.max(0, lockedBytes - ringBytes));
  }

  public Budget atMost(Budget other) {
    return new Budget(
        Math.min(descriptors, other.descriptors), Math.min(lockedBytes, other.lockedBytes));
  }

  /** A fraction of this budget: the descriptors and the memory, each divided into equal parts. */
  public Budget share(int descriptorParts, int memoryParts) {
    return new Budget(Math.max(1, descriptors / descriptorParts), lockedBytes / memoryParts);
  }
}
