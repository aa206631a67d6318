package dev.jfathom.recorder.capture;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntLongHashMap;
import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.linux.perf.PerfEvent;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.PerfRing;
import dev.jfathom.linux.perf.RingSet;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.Stat;
import dev.jfathom.linux.process.CpuClock;
import dev.jfathom.linux.sys.Errno;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Events and a ring for each of the busiest threads, for a process with too many threads to cover
 * them all. The threads are scanned only when samples fail to explain the process's CPU time, and
 * then in slices, so that the rings are drained in between.
 */
final class BusyThreadPool implements Coverage {
  private static final int MIN_CAPACITY = 32;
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
    final int tid;
    final List<PerfEvent> events = new ArrayList<>();
    final PerfRing ring;

    /** CPU time between the last two scans. */
    long load;

    Member(int tid, PerfEvent event, PerfRing ring, long load) {
      this.tid = tid;
      events.add(event);
      this.ring = ring;
      this.load = load;
    }

    long lost() {
      return events.stream().mapToLong(PerfEvent::lost).sum();
    }
  }

  private final EventSource source;
  private final RingSet rings;
  private final ProcessFiles process;
  private final List<Member> members = new ArrayList<>();
  private final IntLongHashMap cpuAtLastScan = new IntLongHashMap();
  private final int capacity;
  private final int ringSize;
  private boolean enabled;
  private long lostByFormerMembers;

  private int[] unscanned = new int[0];
  private int unscannedCount;
  private long scanCost;
  private long nextCheck;

  /** The process's CPU time less its sampled time, when that was last accounted for. */
  private long settledGap;

  BusyThreadPool(EventSource source, RingSet rings, Budget budget, int cpus, ProcessFiles process) {
    this.source = source;
    this.rings = rings;
    this.process = process;
    capacity = Math.min(Math.max(MIN_CAPACITY, cpus), budget.fairRings(source.triggers()));
    ringSize = budget.ringSize(capacity, source.periodNanos());
  }

  int capacity() {
    return capacity;
  }

  /** Starts with the threads that are running, and those that have run the most. */
  void fill() throws PerfException {
    // Fails now, and not silently later, if the process is not ours to sample.
    admit(process.pid(), 0);
    for (int tid : process.threads()) {
      Stat stat = process.stat(tid).orElse(null);
      if (stat != null) {
        long load = loadSinceLastScan(tid, stat);
        consider(tid, stat.isRunning() ? RUNNING_AT_START : load);
      }
    }
  }

  @Override
  public void enable() {
    enabled = true;
    members.forEach(member -> member.events.forEach(PerfEvent::enable));
    settledGap = CpuClock.nanos(process.pid());
    nextCheck = System.nanoTime() + CHECK_NANOS;
  }

  @Override
  public void adjust(long samples) {
    for (int i = members.size() - 1; i >= 0; i--) {
      if (members.get(i).ring.isOrphaned()) {
        dismiss(members.get(i));
      }
    }
    long now = System.nanoTime();
    if (enabled && unscannedCount > 0) {
      scanSlice(now);
    } else if (enabled && now - nextCheck >= 0) {
      nextCheck = now + CHECK_NANOS;
      long gap = CpuClock.nanos(process.pid()) - samples * source.periodNanos();
      if (gap - settledGap > UNEXPLAINED_PERIODS * source.periodNanos()) {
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
    members.forEach(member -> member.events.forEach(PerfEvent::disable));
  }

  @Override
  public long lost() {
    return lostByFormerMembers + members.stream().mapToLong(Member::lost).sum();
  }

  @Override
  public void close() {
    while (!members.isEmpty()) {
      dismiss(members.getLast());
    }
  }

  /** Measures the members first, so that the others are compared with their present load. */
  private void startScan() {
    for (Member member : members) {
      member.load = loadSinceLastScan(member.tid, process.stat(member.tid).orElse(null));
    }
    unscanned = process.threads();
    unscannedCount = unscanned.length;
    cpuAtLastScan.keys().retainAll(IntHashSet.from(unscanned));
    scanCost = 0;
  }

  /** Goes from the newest thread to the oldest. */
  private void scanSlice(long start) {
    long now = start;
    while (unscannedCount > 0 && now - start < SLICE_NANOS) {
      int tid = unscanned[--unscannedCount];
      if (member(tid) == null) {
        consider(tid, loadSinceLastScan(tid, process.stat(tid).orElse(null)));
      }
      now = System.nanoTime();
    }
    scanCost += now - start;
    nextCheck = now + Math.max(CHECK_NANOS, REST_FACTOR * scanCost);
  }

  private long loadSinceLastScan(int tid, @Nullable Stat stat) {
    if (stat == null) {
      return 0;
    }
    long cpu = stat.userNanos() + stat.systemNanos();
    return cpu - cpuAtLastScan.put(tid, cpu);
  }

  private void consider(int tid, long load) {
    Member present = member(tid);
    if (present != null) {
      present.load = load;
      return;
    }
    if (load <= 0) {
      return;
    }
    try {
      if (members.size() < capacity || dismissIdlerThan(load)) {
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
    Member idlest = Collections.min(members, Comparator.comparingLong(member -> member.load));
    if (load <= REPLACEMENT_FACTOR * idlest.load) {
      return false;
    }
    dismiss(idlest);
    return true;
  }

  private void admit(int tid, long load) throws PerfException {
    try {
      PerfEvent owner = open(0, tid);
      Member member = new Member(tid, owner, rings.add(owner, ringSize), load);
      members.add(member);
      for (int trigger = 1; trigger < source.triggers(); trigger++) {
        member.events.add(open(trigger, tid));
        member.events.getLast().writeTo(member.ring);
      }
      if (enabled) {
        member.events.forEach(PerfEvent::enable);
      }
    } catch (PerfException refusal) {
      if (refusal.errno() != Errno.ESRCH) {
        throw refusal;
      }
    }
  }

  private PerfEvent open(int trigger, int tid) throws PerfException {
    return source.open(trigger, tid, EventSource.ANY_CPU, EventSource.Heirs.NONE);
  }

  private void dismiss(Member member) {
    lostByFormerMembers += member.lost();
    member.events.forEach(PerfEvent::close);
    rings.remove(member.ring);
    members.remove(member);
  }

  private @Nullable Member member(int tid) {
    for (Member member : members) {
      if (member.tid == tid) {
        return member;
      }
    }
    return null;
  }
}
