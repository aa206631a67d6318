package dev.jfathom.recorder.perf.phase;

import dev.jfathom.linux.perf.EventSource.Inheritance;
import dev.jfathom.linux.perf.PerfException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Decides, for each CPU, whether a phase timer or the ordinary event samples a thread. */
final class TimedThread {
  /**
   * After this many samples the ordinary event takes over. Its error of up to half a sample is then
   * only a sixteenth.
   */
  private static final int HANDOVER_SAMPLES = 8;

  /** A thread is handed over at once if two ordinary samples come within this many intervals. */
  private static final int BUSY_INTERVALS = 2;

  /** How many samples of an inherited copy may be discarded before the copy is closed. */
  private static final int MAX_DISCARDED_SAMPLES = 200;

  /** The thread on one CPU. */
  private static final class OnCpu {
    /** The thread's own timer, while it is open. */
    @Nullable Timer own;

    /** The timer that {@link #schedule} is for. */
    long timerId;

    @Nullable Schedule schedule;
    int ordinarySamples;
    long lastOrdinaryNanos;
    boolean handedOver;
  }

  final int pid;
  final int tid;
  private final TimerPool pool;
  private final @Nullable OnCpu[] onCpus;

  /** The timers of which it has, or had, copies. */
  final @Nullable InheritedTimers inherited;

  /** Whether {@link #openOwn} has succeeded. */
  private boolean hasOwn;

  private long ownSinceNanos = Long.MAX_VALUE;
  private int discarded;

  TimedThread(TimerPool pool, int pid, int tid, @Nullable InheritedTimers inherited) {
    this.pool = pool;
    this.pid = pid;
    this.tid = tid;
    this.inherited = inherited;
    onCpus = new OnCpu[pool.cpus()];
  }

  /**
   * Gives the thread timers of its own, which start disabled. If it is refused them, it is left to
   * the ordinary events.
   *
   * @param share the chance that each CPU gets a timer. A CPU that gets one keeps correspondingly
   *     more samples.
   */
  void openOwn(Phases phases, double share) {
    long interval = (long) (share * pool.clock.periodNanos());
    phases.advance();
    try {
      for (int cpu = 0; cpu < onCpus.length; cpu++) {
        OnCpu known = onCpus[cpu];
        if ((known == null || !known.handedOver)
            && ThreadLocalRandom.current().nextDouble() < share) {
          long period = phases.periodNanos(interval, cpu, onCpus.length);
          on(cpu).own = pool.open(tid, cpu, interval, period, Inheritance.NONE);
        }
      }
      hasOwn = true;
    } catch (PerfException _) {
      closeOwn();
    }
  }

  boolean hasOwn() {
    return hasOwn;
  }

  void enableOwn() {
    if (hasOwn) {
      ownSinceNanos = System.nanoTime();
      for (OnCpu on : onCpus) {
        if (on != null && on.own != null) {
          on.own.event().enable();
        }
      }
    }
  }

  void disableOwn() {
    for (OnCpu on : onCpus) {
      if (on != null && on.own != null) {
        on.own.event().disable();
      }
    }
  }

  void closeOwn() {
    for (OnCpu on : onCpus) {
      if (on != null) {
        closeOwn(on);
      }
    }
  }

  boolean keepsOrdinary(int cpuIndex, long timeNanos) {
    boolean isOwn = timeNanos >= ownSinceNanos;
    if (!isOwn && (inherited == null || !inherited.wereOpenAt(timeNanos))) {
      return true;
    }
    OnCpu on = on(cpuIndex);
    if (on.handedOver) {
      return true;
    }
    boolean busy =
        isOwn && timeNanos - on.lastOrdinaryNanos < BUSY_INTERVALS * pool.clock.periodNanos();
    on.lastOrdinaryNanos = timeNanos;
    if (++on.ordinarySamples < HANDOVER_SAMPLES && !busy) {
      return false;
    }
    on.handedOver = true;
    closeOwn(on);
    return ThreadLocalRandom.current().nextBoolean();
  }

  /**
   * Whether to keep a phase timer's sample. The arguments are as in {@link
   * dev.jfathom.linux.perf.SampleFilter#keepsTimed}.
   */
  boolean keepsTimed(Timer timer, long periodNanos, long cpuNanos, long timeNanos) {
    OnCpu on = on(timer.cpuIndex());
    boolean isCopy = inherited != null && inherited.contains(timer);
    if (!isCopy && (on.own == null || on.own.id() != timer.id())) {
      return false;
    }
    boolean isReplaced = isCopy && timeNanos >= ownSinceNanos;
    if (!isReplaced && (on.schedule == null || on.timerId != timer.id())) {
      on.timerId = timer.id();
      on.schedule = new Schedule(timer.intervalNanos(), periodNanos, pool.clock.samplesKernel());
    }
    boolean kept =
        !isReplaced && !on.handedOver && on.schedule != null && on.schedule.keeps(cpuNanos);
    if (!kept && isCopy && inherited != null && ++discarded > MAX_DISCARDED_SAMPLES) {
      inherited.hasCostlyCopy = true;
    }
    return kept;
  }

  /** Lengthens the short periods of its own timers that have fired, where that keeps the phase. */
  void lengthenPeriods() {
    for (OnCpu on : onCpus) {
      if (on != null
          && on.own != null
          && on.own.id() == on.timerId
          && on.schedule != null
          && on.schedule.isWasteful()) {
        long period = on.schedule.lengthenAt(on.own.event().count());
        if (period > 0) {
          on.own.event().setPeriod(period);
        }
      }
    }
  }

  private OnCpu on(int cpuIndex) {
    OnCpu on = onCpus[cpuIndex];
    if (on == null) {
      on = new OnCpu();
      onCpus[cpuIndex] = on;
    }
    return on;
  }

  private void closeOwn(OnCpu on) {
    if (on.own != null) {
      pool.close(on.own);
      on.own = null;
    }
  }
}
