package dev.jfathom.recorder.perf.phase;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.linux.perf.EventSource.Inheritance;
import dev.jfathom.linux.perf.PerfEvent;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.PerfRing;
import dev.jfathom.linux.perf.RingSet;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.perf.coverage.CpuRings;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens and closes phase timers within a budget, and knows them by the id in their samples. */
public final class TimerPool {
  /**
   * The limit on the timers' ring buffers together. It is small, since they are resident memory and
   * nearly empty most of the time.
   */
  private static final long ALL_RINGS = 9 << 20;

  final EventSource clock;
  private final int[] cpus;
  private final List<PerfRing> rings;
  private final LongObjectHashMap<Timer> byId = new LongObjectHashMap<>();
  private final LongArrayList justClosed = new LongArrayList();
  private final LongArrayList drainedOnce = new LongArrayList();
  private int freeDescriptors;

  /**
   * A timer with a short period can fill a ring, so the timers get rings of their own, in which
   * they cannot crowd out other records. Where no memory is left for that, they share the ordinary
   * events' rings.
   *
   * @param cpus in ascending order
   */
  public TimerPool(EventSource clock, RingSet all, CpuRings ordinary, Budget budget, int[] cpus)
      throws PerfException {
    this.clock = clock;
    this.cpus = cpus;
    freeDescriptors = budget.descriptors() - cpus.length;
    Budget forRings = budget.atMost(new Budget(budget.descriptors(), ALL_RINGS));
    List<PerfRing> own = mapOrNone(new CpuRings(clock, all, forRings, cpus));
    own.forEach(PerfRing::ignoreLosses);
    rings = own.isEmpty() ? ordinary.rings() : own;
  }

  private static List<PerfRing> mapOrNone(CpuRings rings) {
    try {
      return rings.rings();
    } catch (PerfException _) {
      return List.of();
    }
  }

  int cpus() {
    return cpus.length;
  }

  int indexOf(int cpu) {
    return Arrays.binarySearch(cpus, cpu);
  }

  int freeDescriptors() {
    return freeDescriptors;
  }

  /**
   * The timer with this id. A closed one is still found for as long as a ring can hold its samples.
   */
  @Nullable Timer find(long id) {
    return byId.get(id);
  }

  /** Opens a timer, which starts disabled. */
  Timer open(int tid, int cpuIndex, long intervalNanos, long periodNanos, Inheritance inheritance)
      throws PerfException {
    PerfEvent event = clock.openTimer(tid, cpus[cpuIndex], periodNanos, inheritance);
    Timer timer =
        new Timer(event, event.id(), clock.timerKind(inheritance), cpuIndex, intervalNanos);
    byId.put(timer.id(), timer);
    freeDescriptors--;
    try {
      event.writeTo(rings.get(cpuIndex));
    } catch (PerfException refusal) {
      close(timer);
      throw refusal;
    }
    return timer;
  }

  void close(Timer timer) {
    timer.event().close();
    freeDescriptors++;
    justClosed.add(timer.id());
  }

  /** Forgets the timers that were closed before this drain began. */
  void afterDrain() {
    for (int i = 0; i < drainedOnce.size(); i++) {
      byId.remove(drainedOnce.get(i));
    }
    drainedOnce.clear();
    for (int i = 0; i < justClosed.size(); i++) {
      drainedOnce.add(justClosed.get(i));
    }
    justClosed.clear();
  }
}
