package dev.jfathom.recorder.perf.coverage;

import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.linux.perf.PerfEvent;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.PerfRing;
import dev.jfathom.linux.perf.RingSet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives single threads their events, in whichever way the budget allows for more of them. Sharing
 * the CPUs' rings takes a descriptor for each CPU, and a ring of a thread's own takes locked
 * memory.
 */
final class ThreadSlots {
  /**
   * Threads get at most this many rings of their own, or one for each CPU, since rings are resident
   * memory.
   */
  private static final int MAX_OWN_RINGS = 32;

  /** The events that sample one thread. */
  static final class Slot {
    final List<PerfEvent> events = new ArrayList<>();
    private @Nullable PerfRing ownRing;

    /**
     * Whether the thread has exited. The kernel reports that only if the thread has its own ring.
     */
    boolean isOrphaned() {
      return ownRing != null && ownRing.isOrphaned();
    }

    long lost() {
      return events.stream().mapToLong(PerfEvent::lost).sum();
    }
  }

  private final EventSource source;
  private final RingSet rings;
  private final CpuRings shared;
  private final int ownRings;
  private final int ownRingSize;

  ThreadSlots(EventSource source, RingSet rings, Budget budget, CpuRings shared) {
    this.source = source;
    this.rings = rings;
    this.shared = shared;
    ownRings = Math.min(Math.max(MAX_OWN_RINGS, shared.cpus()), budget.fairRings(source));
    ownRingSize = budget.ringSize(ownRings, source);
  }

  int capacity() {
    return Math.max(ownRings, shared.capacity());
  }

  Slot take(int tid) throws PerfException {
    Slot slot = new Slot();
    try {
      if (shared.capacity() > ownRings) {
        shared.open(tid, EventSource.Inheritance.NONE, slot.events);
      } else {
        openWithOwnRing(tid, slot);
      }
      return slot;
    } catch (PerfException refusal) {
      release(slot);
      throw refusal;
    }
  }

  void release(Slot slot) {
    slot.events.forEach(PerfEvent::close);
    if (slot.ownRing != null) {
      rings.remove(slot.ownRing);
    }
  }

  /** A shared ring accepts a thread's samples from only one event, which may be closed by now. */
  void afterDrain() {
    rings.forgetThreads();
  }

  void close() {
    shared.unmap();
  }

  private void openWithOwnRing(int tid, Slot slot) throws PerfException {
    for (int trigger = 0; trigger < source.triggers(); trigger++) {
      PerfEvent event =
          source.open(trigger, tid, EventSource.ANY_CPU, EventSource.Inheritance.NONE);
      slot.events.add(event);
      if (slot.ownRing == null) {
        slot.ownRing = rings.add(event, ownRingSize);
      } else {
        event.writeTo(slot.ownRing);
      }
    }
  }
}
