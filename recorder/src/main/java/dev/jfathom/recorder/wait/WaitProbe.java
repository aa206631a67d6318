package dev.jfathom.recorder.wait;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Event;
import dev.jfathom.linux.proc.PidWatch;
import dev.jfathom.linux.proc.TaskReader;
import dev.jfathom.linux.process.CpuClock;
import dev.jfathom.linux.process.Scheduling;
import dev.jfathom.linux.process.Suspender;
import dev.jfathom.process.find.TargetCheck;
import dev.jfathom.recorder.capture.Probe;
import dev.jfathom.recorder.collect.CpuObserver;
import dev.jfathom.recorder.collect.KeptStack;
import dev.jfathom.recorder.collect.KeptThread;
import dev.jfathom.recorder.collect.SeriesWriter;
import dev.jfathom.recorder.perf.coverage.Budget;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Looks at all threads once in each interval, at a random moment of it. For wall-clock time every
 * thread counts; for locks only those that wait for one.
 */
public final class WaitProbe implements Probe, CpuObserver {
  /** A gauge takes two, and the engine and another probe need theirs. */
  private static final int DESCRIPTORS_PER_OPEN_GAUGE = 8;

  /** Fewer looks than this for each tick get a note. */
  private static final double ENOUGH_LOOKS = 0.7;

  private final class Member implements ThreadPoller.Findings {
    final int pid;
    final PidWatch pidWatch;
    final WaitReader reader;
    final ThreadPoller poller;

    Member(int pid) {
      this.pid = pid;
      pidWatch = new PidWatch(pid);
      reader = new WaitReader(pid, writer, mayHold);
      poller = new ThreadPoller(pid, maxOpenGauges, this);
    }

    void look(long now) {
      if (pidWatch.isReaped()) {
        List.copyOf(poller.threads()).forEach(poller::forget);
        return;
      }
      if (reader.beginLook()) {
        poller.unsettle();
      }
      poller.look(now);
    }

    @Override
    public void changed(PolledThread thread) {
      spans.found(thread, reader.read(thread));
    }

    @Override
    public boolean wasChangedByOthers(PolledThread thread) {
      return reader.wasNotified(thread) || spans.wasRenamed(thread);
    }

    @Override
    public void exited(PolledThread thread) {
      spans.exited(thread);
    }
  }

  private final SeriesWriter writer;
  private final boolean isWall;
  private final boolean mayHold;
  private final Spans spans;
  private final PollBackoff rests = new PollBackoff();
  private final int maxOpenGauges = Budget.available().descriptors() / DESCRIPTORS_PER_OPEN_GAUGE;
  private final List<Member> members = new ArrayList<>();
  private long dueNanos;
  private long looks;
  private long ticks;
  private long longestSuspensionNanos;
  private boolean sawJvm;

  /**
   * Follows no process until it is started.
   *
   * @throws SetupException if the kernel does not tell which threads have run
   */
  public WaitProbe(SeriesWriter writer, boolean holdsAreWanted) {
    check();
    this.writer = writer;
    isWall = writer.event().kind() == Event.Kind.WALL;
    mayHold = isWall && holdsAreWanted && Suspender.isAllowed();
    spans = new Spans(writer);
    writer.observeCpu(this);
  }

  /** Throws a {@link SetupException} with the cause and the cure, if no probe can work here. */
  public static void check() {
    if (!TaskReader.isSupported()) {
      throw new SetupException(
          "this kernel has no schedstat files: use one with CONFIG_SCHED_INFO");
    }
  }

  @Override
  public void attach(int pid) {
    TargetCheck.checkWaits(pid);
  }

  /** The first look reads every thread, and counts for nothing. */
  @Override
  public void prepare(int pid) {
    // A look that waits for a CPU comes when another thread yields one, not at a random moment.
    Scheduling.wakePromptly();
    members.add(new Member(pid));
    members.getFirst().look(System.nanoTime());
  }

  @Override
  public void start(long startNanos) {
    dueNanos = startNanos;
  }

  @Override
  public long dueInNanos(long nowNanos) {
    return dueNanos - nowNanos;
  }

  @Override
  public void tick() {
    long ownStart = CpuClock.ofThisThread();
    long now = System.nanoTime();
    ticks += spans.beginLook(now);
    looks++;
    for (int i = 0; i < members.size(); i++) {
      Member member = members.get(i);
      BriefRuns briefRuns = member.reader.briefRuns();
      if (briefRuns != null) {
        briefRuns.beginLook(now);
      }
      member.look(now);
      sawJvm |= member.reader.hasJvm();
      longestSuspensionNanos =
          Math.max(longestSuspensionNanos, briefRuns == null ? 0 : briefRuns.longestNanos());
    }
    spans.endLook();
    long rest = rests.nanosAfter(CpuClock.ofThisThread() - ownStart);
    dueNanos = Math.max(spans.nextTickNanos() + randomPhase(), System.nanoTime() + rest);
  }

  private long randomPhase() {
    return ThreadLocalRandom.current().nextLong(writer.event().interval());
  }

  @Override
  public void drain(int[] descendants) {
    for (int pid : descendants) {
      if (member(pid) == null) {
        members.add(new Member(pid));
      }
    }
    members
        .subList(1, members.size())
        .removeIf(member ->
            member.poller.threads().isEmpty()
                && member.pidWatch.isReaped()
                && Arrays.stream(descendants).noneMatch(pid -> pid == member.pid));
  }

  @Override
  public void flush() {
    if (System.nanoTime() - spans.nextTickNanos() >= 0) {
      tick();
    }
    members.forEach(member -> member.poller.threads().forEach(spans::flush));
    dueNanos = System.nanoTime() + randomPhase();
  }

  @Override
  public void cpuSample(int pid, int tid, long timeNanos, KeptThread named, KeptStack stack) {
    Member member = isWall ? member(pid) : null;
    PolledThread thread = member == null ? null : member.poller.thread(tid);
    if (thread != null) {
      spans.cpuSample(thread, timeNanos, named, stack);
    }
  }

  @Override
  public void threadExited(int pid, int tid) {
    Member member = member(pid);
    PolledThread thread = member == null ? null : member.poller.thread(tid);
    if (member != null && thread != null) {
      member.poller.forget(thread);
    }
  }

  @Override
  public long samples() {
    return spans.samples();
  }

  @Override
  public List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    String event = writer.event().name();
    if (looks < ENOUGH_LOOKS * ticks) {
      findings.add(
          new Finding(
              new Detail.SlowPolling(ticks * writer.event().interval() / Math.max(looks, 1)),
              event));
    }
    if (longestSuspensionNanos > 0) {
      findings.add(new Finding(new Detail.RunnableThreadsSuspended(longestSuspensionNanos), event));
    }
    if (!isWall && !sawJvm && looks > 0) {
      findings.add(new Finding(new Detail.LocksNeedJvm(), event));
    }
    return findings;
  }

  @Override
  public void close() {
    members.forEach(member -> member.poller.close());
    members.forEach(member -> member.pidWatch.close());
  }

  private @Nullable Member member(int pid) {
    for (int i = 0; i < members.size(); i++) {
      if (members.get(i).pid == pid) {
        return members.get(i);
      }
    }
    return null;
  }
}
