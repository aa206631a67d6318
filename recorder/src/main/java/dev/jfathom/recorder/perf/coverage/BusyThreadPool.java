package dev.jfathom.recorder.perf.coverage;

import dev.jfathom.linux.perf.PerfEvent;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.CpuClock;
import dev.jfathom.linux.sys.Errno;
import dev.jfathom.recorder.threads.PolledThread;
import dev.jfathom.recorder.threads.ThreadClocks;
import dev.jfathom.recorder.threads.ThreadPoller;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Events for the busiest threads, for a process with too many threads to cover them all. The
 * threads are polled only when samples fail to explain the process's CPU time, and then in parts,
 * so that the ring buffers are read in between.
 */
public final class BusyThreadPool implements Coverage {
  private static final long CHECK_NANOS = 100_000_000;

  /** How many threads one part of a poll reads, which is about 5 ms of work. */
  private static final int THREADS_PER_PART = 400;

  /** Unsampled time up to this many periods is normal: sampled threads have unfinished periods. */
  private static final int UNEXPLAINED_PERIODS = 4;

  /** After a poll, back off this many times as long as it took. */
  private static final int BACKOFF_FACTOR = 20;

  /**
   * A thread replaces one in the pool only if it is this many times as busy, so that threads of
   * about the same load do not keep replacing one another.
   */
  private static final int REPLACEMENT_FACTOR = 2;

  private final ThreadSlots slots;
  private final long periodNanos;
  private final ProcessFiles process;
  private final ThreadPoller<PolledThread> poller;
  private final Map<PolledThread, ThreadSlots.Slot> members = new HashMap<>();
  private boolean enabled;
  private long lostByFormerMembers;
  private boolean isPolling;
  private long pollCost;
  private long nextCheck;

  /** The process's CPU time minus its sampled time, at the last poll or at its lowest since. */
  private long settledGap;

  BusyThreadPool(ThreadSlots slots, long periodNanos, ProcessFiles process) {
    this.slots = slots;
    this.periodNanos = periodNanos;
    this.process = process;
    poller =
        new ThreadPoller<>(ThreadClocks.of(process), 0, ThreadPoller.NEVER_DORMANT, new Loads());
  }

  int capacity() {
    return slots.capacity();
  }

  /** Starts with the threads that are running, and those that have run the most. */
  void fill() throws PerfException {
    poller.poll(System.nanoTime());
    Map<PolledThread, Long> loads = new HashMap<>();
    for (PolledThread thread : poller.threads()) {
      loads.put(thread, thread.task.readRunnable() ? Long.MAX_VALUE : thread.usedNanos());
      thread.task.close();
    }
    List<PolledThread> busiest = new ArrayList<>(poller.threads());
    busiest.sort(Comparator.<PolledThread, Long>comparing(loads::get).reversed());
    for (PolledThread thread : busiest.subList(0, Math.min(busiest.size(), capacity()))) {
      if (members.isEmpty()) {
        // Fails now, and not silently later, if the process is not ours to sample.
        admit(thread);
      } else {
        consider(thread);
      }
    }
  }

  @Override
  public void enable() {
    enabled = true;
    members.values().forEach(slot -> slot.events.forEach(PerfEvent::enable));
    settledGap = CpuClock.nanos(process.pid());
    nextCheck = System.nanoTime() + CHECK_NANOS;
  }

  @Override
  public void adjust(long samples) {
    slots.afterDrain();
    members.entrySet().stream()
        .filter(member -> member.getValue().isOrphaned())
        .map(Map.Entry::getKey)
        .toList()
        .forEach(this::dismiss);
    long now = System.nanoTime();
    if (enabled && !isPolling && now - nextCheck >= 0) {
      nextCheck = now + CHECK_NANOS;
      long gap = CpuClock.nanos(process.pid()) - samples * periodNanos;
      isPolling = gap - settledGap > UNEXPLAINED_PERIODS * periodNanos;
      settledGap = isPolling ? gap : Math.min(settledGap, gap);
      pollCost = 0;
    }
    if (enabled && isPolling) {
      isPolling = !poller.pollPart(now, THREADS_PER_PART);
      pollCost += System.nanoTime() - now;
      nextCheck = System.nanoTime() + Math.max(CHECK_NANOS, BACKOFF_FACTOR * pollCost);
    }
  }

  @Override
  public void disable() {
    enabled = false;
    members.values().forEach(slot -> slot.events.forEach(PerfEvent::disable));
  }

  @Override
  public long lost() {
    return lostByFormerMembers + members.values().stream().mapToLong(ThreadSlots.Slot::lost).sum();
  }

  @Override
  public void close() {
    List.copyOf(members.keySet()).forEach(this::dismiss);
    slots.close();
  }

  private void consider(PolledThread thread) {
    if (thread.usedNanos() <= 0 || members.containsKey(thread)) {
      return;
    }
    try {
      if (members.size() < capacity() || dismissIdlerThan(thread)) {
        admit(thread);
      }
    } catch (PerfException refusal) {
      // The user's other ring buffers may use part of the limit on locked memory. Make room for the
      // next poll; the thread's time meanwhile shows as unsampled.
      dismissIdlerThan(thread);
    }
  }

  private boolean dismissIdlerThan(PolledThread candidate) {
    Optional<PolledThread> idlest =
        members.keySet().stream()
            .min(Comparator.comparingLong(PolledThread::usedNanos))
            .filter(member -> candidate.usedNanos() > REPLACEMENT_FACTOR * member.usedNanos());
    idlest.ifPresent(this::dismiss);
    return idlest.isPresent();
  }

  private void admit(PolledThread thread) throws PerfException {
    try {
      ThreadSlots.Slot slot = slots.take(thread.tid);
      members.put(thread, slot);
      if (enabled) {
        slot.events.forEach(PerfEvent::enable);
      }
    } catch (PerfException refusal) {
      if (refusal.errno() != Errno.ESRCH) {
        throw refusal;
      }
    }
  }

  private void dismiss(PolledThread thread) {
    ThreadSlots.Slot slot = members.remove(thread);
    if (slot != null) {
      lostByFormerMembers += slot.lost();
      slots.release(slot);
    }
  }

  private final class Loads implements ThreadPoller.Listener<PolledThread> {
    @Override
    public PolledThread newThread(int tid) {
      return new PolledThread(process.pid(), tid);
    }

    @Override
    public void changed(PolledThread thread) {
      if (enabled) {
        consider(thread);
      }
    }

    @Override
    public void exited(PolledThread thread) {
      dismiss(thread);
    }
  }
}
