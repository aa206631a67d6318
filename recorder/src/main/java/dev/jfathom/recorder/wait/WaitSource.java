package dev.jfathom.recorder.wait;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.Architectures;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.bpf.ThreadScan;
import dev.jfathom.linux.proc.PidWatch;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.TaskReader;
import dev.jfathom.linux.process.CpuClock;
import dev.jfathom.linux.process.Scheduling;
import dev.jfathom.linux.process.Suspender;
import dev.jfathom.process.find.TargetCheck;
import dev.jfathom.recorder.collect.Collector;
import dev.jfathom.recorder.collect.CpuListener;
import dev.jfathom.recorder.collect.SeriesWriter;
import dev.jfathom.recorder.collect.WalkedSample;
import dev.jfathom.recorder.perf.Copiers;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.source.Backlog;
import dev.jfathom.recorder.source.Source;
import dev.jfathom.recorder.threads.ScannedClocks;
import dev.jfathom.recorder.threads.ThreadClocks;
import dev.jfathom.recorder.threads.ThreadPoller;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Polls all threads once in each interval, at a random moment of it. For wall-clock time every
 * thread counts; for locks only those that wait for one.
 */
public final class WaitSource implements Source, CpuListener {
  /** Takes extra CPU samples. */
  public interface SampleRequests {
    /** Whether {@link #requestSample} has an effect. */
    boolean takesRequests();

    /** Asks for one sample, with the weight 0, of a thread that is on this CPU. It may not come. */
    void requestSample(int tid, int cpu);
  }

  /**
   * One thread's files are kept open for every this many available descriptors. They take two, so
   * this source uses at most a quarter.
   */
  private static final int DESCRIPTORS_PER_OPEN_THREAD = 8;

  /** Among many threads, one that has not run for this long is no longer read at each poll. */
  private static final long DORMANT_NANOS = 60_000_000_000L;

  /** With fewer polls for each tick than this, a finding reports slow polling. */
  private static final double ENOUGH_POLLS = 0.7;

  private final class Member implements ThreadPoller.Listener<WaitThread> {
    final int pid;
    final PidWatch pidWatch;
    final @Nullable ScannedClocks scanned;
    final @Nullable BriefRuns briefRuns;
    final WaitReader reader;
    final ThreadPoller<WaitThread> poller;

    Member(int pid) {
      this.pid = pid;
      pidWatch = new PidWatch(pid);
      ProcessFiles files = new ProcessFiles(pid);
      ThreadClocks clocks = ThreadClocks.of(files);
      ThreadScan scan = copiers.openScan(pid);
      scanned = scan == null ? null : new ScannedClocks(clocks, scan);
      if (isWall
          && scanned != null
          && files.architecture().equals(Architectures.host())
          && (requests.takesRequests() || !maySuspend)) {
        briefRuns = new ScannedRuns(scanned, requests);
      } else {
        briefRuns = maySuspend ? new SuspendedRuns(files) : null;
      }
      reader = new WaitReader(pid, collector, writer.event(), briefRuns);
      poller = new ThreadPoller<>(scanned == null ? clocks : scanned, maxOpen, DORMANT_NANOS, this);
    }

    void close() {
      poller.close();
      pidWatch.close();
      if (scanned != null) {
        scanned.close();
      }
    }

    void poll(long now) {
      if (pidWatch.isReaped()) {
        poller.forgetAll();
        return;
      }
      if (reader.beginPoll()) {
        poller.unsettle();
      }
      poller.poll(now);
    }

    @Override
    public WaitThread newThread(int tid) {
      return new WaitThread(pid, tid);
    }

    @Override
    public void changed(WaitThread thread) {
      Doing doing = reader.read(thread);
      spans.found(
          thread.span,
          new Spans.Result(doing, thread.foundAs, thread.isCorrection, thread.busyNanos()));
    }

    @Override
    public boolean wasChangedByOthers(WaitThread thread) {
      return reader.wasNotified(thread) || spans.wasRenamed(thread.span, poller.threads().size());
    }

    @Override
    public void exited(WaitThread thread) {
      spans.exited(thread.span);
    }
  }

  private final Collector collector;
  private final SeriesWriter writer;
  private final boolean isWall;
  private final boolean maySuspend;
  private final Copiers copiers;
  private final SampleRequests requests;
  private final Spans spans;
  private final PollBackoff backoff = new PollBackoff();
  private final int maxOpen = Budget.available().descriptors() / DESCRIPTORS_PER_OPEN_THREAD;
  private final List<Member> members = new ArrayList<>();
  private long dueNanos;
  private long polls;
  private long ticks;
  private long longestSuspensionNanos;
  private boolean sawRuntime;

  /**
   * Follows no process until it is started.
   *
   * @throws SetupException if the kernel does not tell which threads have run
   */
  public WaitSource(
      Collector collector,
      SeriesWriter writer,
      boolean suspensionsAreWanted,
      Copiers copiers,
      SampleRequests requests) {
    check();
    this.copiers = copiers;
    this.requests = requests;
    this.collector = collector;
    this.writer = writer;
    isWall = writer.event().kind() == Event.Kind.WALL;
    maySuspend = isWall && suspensionsAreWanted && Suspender.isAllowed();
    spans = new Spans(writer, collector.stacks(), collector::threadNow);
  }

  /**
   * Throws a {@link SetupException} with the reason and the fix if this source cannot work here.
   */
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

  /** Runs a first poll, which reads every thread and records nothing. */
  @Override
  public void prepare(int pid) {
    // A poll that waits for a CPU comes when another thread yields one, not at a random moment.
    Scheduling.wakePromptly();
    members.add(new Member(pid));
    members.getFirst().poll(System.nanoTime());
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
  public Backlog backlog() {
    return Backlog.SAMPLES;
  }

  @Override
  public void tick() {
    long ownStart = CpuClock.ofThisThread();
    long now = System.nanoTime();
    ticks += spans.beginPoll(now);
    polls++;
    for (int i = 0; i < members.size(); i++) {
      Member member = members.get(i);
      BriefRuns briefRuns = member.briefRuns;
      if (briefRuns != null) {
        briefRuns.beginPoll(now);
      }
      member.poll(now);
      sawRuntime |= member.reader.hasRuntime();
      longestSuspensionNanos =
          Math.max(longestSuspensionNanos, briefRuns == null ? 0 : briefRuns.longestNanos());
    }
    spans.endPoll();
    long pause = backoff.nanosAfter(CpuClock.ofThisThread() - ownStart);
    dueNanos = Math.max(spans.nextTickNanos() + randomPhase(), System.nanoTime() + pause);
  }

  private long randomPhase() {
    return ThreadLocalRandom.current().nextLong(writer.event().interval());
  }

  @Override
  public void afterDrain(int[] descendants) {
    for (int pid : descendants) {
      if (member(pid) == null) {
        members.add(new Member(pid));
      }
    }
    for (int i = members.size() - 1; i > 0; i--) {
      Member member = members.get(i);
      if (member.poller.threads().isEmpty()
          && member.pidWatch.isReaped()
          && Arrays.stream(descendants).noneMatch(pid -> pid == member.pid)) {
        members.remove(i).close();
      }
    }
  }

  @Override
  public void flush() {
    if (System.nanoTime() - spans.nextTickNanos() >= 0) {
      tick();
    }
    members.forEach(member -> member.poller.threads().forEach(thread -> spans.flush(thread.span)));
    dueNanos = System.nanoTime() + randomPhase();
  }

  @Override
  public void walked(WalkedSample walked) {
    StackSnapshot snapshot = walked.sample().snapshot();
    boolean counts = walked.sample().weight() > 0;
    boolean wasRequested = !counts && !walked.sample().isFromSuspension();
    Member member = isWall && (counts || wasRequested) ? member(snapshot.pid()) : null;
    WaitThread thread = member == null ? null : member.poller.thread(snapshot.tid());
    if (thread != null) {
      thread.lastSampledNanos = counts ? snapshot.timeNanos() : thread.lastSampledNanos;
      spans.cpuSample(thread.span, snapshot.timeNanos(), walked.thread(), walked.stack());
    }
  }

  @Override
  public void threadExited(int pid, int tid) {
    Member member = member(pid);
    WaitThread thread = member == null ? null : member.poller.thread(tid);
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
    if (polls < ENOUGH_POLLS * ticks) {
      long gapNanos = ticks * writer.event().interval() / Math.max(polls, 1);
      findings.add(new Finding(new Detail.SlowPolling(gapNanos), event));
    }
    if (longestSuspensionNanos > 0) {
      findings.add(new Finding(new Detail.RunnableThreadsSuspended(longestSuspensionNanos), event));
    }
    if (!isWall && !sawRuntime && polls > 0) {
      findings.add(new Finding(new Detail.LocksNeedJvm(), event));
    }
    return findings;
  }

  @Override
  public void close() {
    members.forEach(Member::close);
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
