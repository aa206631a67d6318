package dev.jfathom.recorder.perf.coverage;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntLongHashMap;
import dev.jfathom.linux.perf.PerfEvent;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.TaskReader;
import dev.jfathom.linux.process.CpuClock;
import dev.jfathom.linux.sys.Errno;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Events for the busiest threads, for a process with too many threads to cover them all. The
 * threads are scanned only when samples fail to explain the process's CPU time, and then in slices,
 * so that the rings are drained in between.
 */
public final class BusyThreadPool implements Coverage {
  private static final long CHECK_NANOS = 100_000_000;
  private static final long SLICE_NANOS = 5_000_000;

  /** Less than this is what members have run since their last samples. */
  private static final int UNEXPLAINED_PERIODS = 4;

  /** After a scan, rest this many times as long as it took. */
  private static final int REST_FACTOR = 20;

  /** So that threads of about the same load do not keep replacing one another. */
  private static final int REPLACEMENT_FACTOR = 2;

  /** Outranks the whole past of any thread. */
  private static final long RUNNING_AT_START = Long.MAX_VALUE / REPLACEMENT_FACTOR;

  private static final class Member {
    final ThreadSlots.Seat seat;

    /** CPU time between the last two scans. */
    long load;

    Member(ThreadSlots.Seat seat, long load) {
      this.seat = seat;
      this.load = load;
    }
  }

  private final ThreadSlots seats;
  private final long periodNanos;
  private final ProcessFiles process;
  private final Map<Integer, Member> members = new HashMap<>();
  private final IntLongHashMap cpuAtLastScan = new IntLongHashMap();
  private boolean enabled;
  private long lostByFormerMembers;

  private int[] unscanned = new int[0];
  private int unscannedCount;
  private long scanCost;
  private long nextCheck;

  /** The process's CPU time less its sampled time, when that was last accounted for. */
  private long settledGap;

  BusyThreadPool(ThreadSlots seats, long periodNanos, ProcessFiles process) {
    this.seats = seats;
    this.periodNanos = periodNanos;
    this.process = process;
  }

  int capacity() {
    return seats.capacity();
  }

  /** Starts with the threads that are running, and those that have run the most. */
  void fill() throws PerfException {
    Map<Integer, Long> loads = new HashMap<>();
    for (int tid : process.threads()) {
      try (TaskReader gauge = new TaskReader(process.pid(), tid)) {
        long load = loadSinceLastScan(tid);
        loads.put(tid, gauge.readRunnable() ? RUNNING_AT_START : load);
      }
    }
    List<Integer> tids = new ArrayList<>(loads.keySet());
    tids.sort(Comparator.<Integer, Long>comparing(loads::get).reversed());
    for (int tid : tids.subList(0, Math.min(tids.size(), capacity()))) {
      long load = loads.getOrDefault(tid, 0L);
      if (members.isEmpty()) {
        // Fails now, and not silently later, if the process is not ours to sample.
        admit(tid, load);
      } else {
        consider(tid, load);
      }
    }
  }

  @Override
  public void enable() {
    enabled = true;
    members.values().forEach(member -> member.seat.events.forEach(PerfEvent::enable));
    settledGap = CpuClock.nanos(process.pid());
    nextCheck = System.nanoTime() + CHECK_NANOS;
  }

  @Override
  public void adjust(long samples) {
    seats.afterDrain();
    dismissIf(member -> member.getValue().seat.isOrphaned());
    long now = System.nanoTime();
    if (enabled && unscannedCount > 0) {
      scanSlice(now);
    } else if (enabled && now - nextCheck >= 0) {
      nextCheck = now + CHECK_NANOS;
      long gap = CpuClock.nanos(process.pid()) - samples * periodNanos;
      if (gap - settledGap > UNEXPLAINED_PERIODS * periodNanos) {
        settledGap = gap;
        startScan();
        scanSlice(now);
      }
      settledGap = Math.min(settledGap, gap);
    }
  }

  @Override
  public void disable() {
    enabled = false;
    members.values().forEach(member -> member.seat.events.forEach(PerfEvent::disable));
  }

  @Override
  public long lost() {
    return lostByFormerMembers + members.values().stream().mapToLong(m -> m.seat.lost()).sum();
  }

  @Override
  public void close() {
    dismissIf(_ -> true);
    seats.close();
  }

  /** Measures the members first, so that the others are compared with their present load. */
  private void startScan() {
    unscanned = process.threads();
    unscannedCount = unscanned.length;
    IntHashSet alive = IntHashSet.from(unscanned);
    cpuAtLastScan.keys().retainAll(alive);
    // The listing fails when we are out of descriptors.
    dismissIf(member -> !alive.isEmpty() && !alive.contains(member.getKey()));
    members.forEach((tid, member) -> member.load = loadSinceLastScan(tid));
    scanCost = 0;
  }

  /** Goes from the newest thread to the oldest. */
  private void scanSlice(long start) {
    long now = start;
    while (unscannedCount > 0 && now - start < SLICE_NANOS) {
      int tid = unscanned[--unscannedCount];
      if (!members.containsKey(tid)) {
        consider(tid, loadSinceLastScan(tid));
      }
      now = System.nanoTime();
    }
    scanCost += now - start;
    nextCheck = now + Math.max(CHECK_NANOS, REST_FACTOR * scanCost);
  }

  /** A stat file counts in steps of 10 ms, so it serves only where the kernel has no better. */
  private long loadSinceLastScan(int tid) {
    try (TaskReader gauge = new TaskReader(process.pid(), tid)) {
      long cpu =
          gauge.readClocks()
              ? gauge.cpuNanos()
              : process.stat(tid).map(stat -> stat.userNanos() + stat.systemNanos()).orElse(0L);
      return cpu - cpuAtLastScan.put(tid, cpu);
    }
  }

  private void consider(int tid, long load) {
    if (load <= 0) {
      return;
    }
    try {
      if (members.size() < capacity() || dismissIdlerThan(load)) {
        admit(tid, load);
      }
    } catch (PerfException refusal) {
      // The user's other rings may hold part of the allowance. Make room for the next scan; the
      // thread's time meanwhile shows as unsampled.
      dismissIdlerThan(load);
    }
  }

  private boolean dismissIdlerThan(long load) {
    if (members.isEmpty()) {
      return false;
    }
    Map.Entry<Integer, Member> idlest =
        Collections.min(members.entrySet(), Comparator.comparingLong(m -> m.getValue().load));
    if (load <= REPLACEMENT_FACTOR * idlest.getValue().load) {
      return false;
    }
    release(idlest.getValue());
    members.remove(idlest.getKey());
    return true;
  }

  private void admit(int tid, long load) throws PerfException {
    try {
      ThreadSlots.Seat seat = seats.take(tid);
      members.put(tid, new Member(seat, load));
      if (enabled) {
        seat.events.forEach(PerfEvent::enable);
      }
    } catch (PerfException refusal) {
      if (refusal.errno() != Errno.ESRCH) {
        throw refusal;
      }
    }
  }

  private void dismissIf(Predicate<Map.Entry<Integer, Member>> condition) {
    for (var each = members.entrySet().iterator(); each.hasNext(); ) {
      Map.Entry<Integer, Member> member = each.next();
      if (condition.test(member)) {
        release(member.getValue());
        each.remove();
      }
    }
  }

  private void release(Member member) {
    lostByFormerMembers += member.seat.lost();
    seats.release(member.seat);
  }
}
