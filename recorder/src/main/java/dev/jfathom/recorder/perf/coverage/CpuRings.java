package dev.jfathom.recorder.perf.coverage;

import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.linux.perf.PerfEvent;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.PerfRing;
import dev.jfathom.linux.perf.RingSet;
import java.util.ArrayList;
import java.util.List;

/** A ring for each CPU. Any number of threads share them, each through an event for each CPU. */
public final class CpuRings {
  private final EventSource source;
  private final RingSet rings;
  private final Budget budget;
  private final int[] cpus;
  private final List<PerfRing> mapped = new ArrayList<>();

  public CpuRings(EventSource source, RingSet rings, Budget budget, int[] cpus) {
    this.source = source;
    this.rings = rings;
    this.budget = budget;
    this.cpus = cpus;
  }

  int cpus() {
    return cpus.length;
  }

  /** The descriptors that this many threads need, including the events that own the rings. */
  long descriptorsFor(int threads) {
    return ((long) threads * source.triggers() + 1) * cpus.length;
  }

  /** How many threads the budget has descriptors for; negative if not even for the rings. */
  int capacity() {
    return Math.floorDiv(budget.descriptors() / cpus.length - 1, source.triggers());
  }

  /** Adds each event to the list as soon as it is open, so that none leaks on a refusal. */
  void open(int tid, EventSource.Inheritance inheritance, List<PerfEvent> events)
      throws PerfException {
    rings();
    for (int i = 0; i < cpus.length; i++) {
      for (int trigger = 0; trigger < source.triggers(); trigger++) {
        events.add(source.open(trigger, tid, cpus[i], inheritance));
        events.getLast().writeTo(mapped.get(i));
      }
    }
  }

  /** The rings in the order of the CPUs. They are mapped at the first call. */
  public List<PerfRing> rings() throws PerfException {
    if (mapped.isEmpty()) {
      map();
    }
    return mapped;
  }

  void unmap() {
    mapped.forEach(rings::remove);
    mapped.clear();
  }

  /**
   * Maps the rings. The user's other processes may be using locked memory too, so a refusal halves
   * the size.
   */
  private void map() throws PerfException {
    for (int size = budget.ringSize(cpus.length, source); ; size /= 2) {
      try {
        for (int cpu : cpus) {
          mapped.add(rings.add(source.openRingOwner(cpu), size));
        }
        return;
      } catch (PerfException refusal) {
        unmap();
        if (refusal.step() != PerfException.Step.MAP || size <= Budget.MIN_RING) {
          throw refusal;
        }
      }
    }
  }
}
