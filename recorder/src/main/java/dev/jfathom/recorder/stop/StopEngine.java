package dev.jfathom.recorder.stop;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.linux.proc.TaskReader;
import dev.jfathom.linux.process.Suspender;
import dev.jfathom.recorder.capture.Engine;
import dev.jfathom.recorder.capture.HeldSampleSink;
import dev.jfathom.recorder.news.ProcessNews;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;

/** Samples every thread by holding it, with no use of perf. */
public final class StopEngine implements Engine {
  private final long periodNanos;
  private final HeldSampleSink sink;
  private final String reason;
  private final Sampler sampler;
  private final ProcessNews news;
  private final Queue<HeldSample> batch = new ArrayDeque<>();
  private int pid;
  private boolean launched;

  /**
   * Has no target until {@link #attach} or {@link #launched}.
   *
   * @param reason why perf is not used; empty if the user chose this engine
   * @throws SetupException if no thread can be held here
   */
  public StopEngine(Duration interval, HeldSampleSink sink, String reason) {
    Optional<String> obstacle = obstacleOnHost();
    if (obstacle.isPresent()) {
      throw new SetupException("cannot hold threads: " + obstacle.get());
    }
    periodNanos = interval.toNanos();
    this.sink = sink;
    this.reason = reason;
    sampler = new Sampler(periodNanos, sink);
    news = new ProcessNews(sink);
  }

  static Optional<String> obstacleOnHost() {
    if (!Suspender.isAllowed()) {
      return Optional.of(
          "a seccomp filter forbids ptrace; allow that call, or start the container with --cap-add"
              + " SYS_PTRACE");
    }
    return TaskReader.isSupported()
        ? Optional.empty()
        : Optional.of("this kernel has no schedstat files; use one with CONFIG_SCHED_INFO");
  }

  /**
   * Aims at a running process, but not at its children.
   *
   * @throws SetupException if it has a tracer
   */
  public void attach(int pid) {
    Optional<String> tracer = new WatchedProcess(pid, false).otherTracer(pid);
    if (tracer.isPresent()) {
      throw new SetupException(
          "cannot hold threads: " + tracer.get() + "; detach that, or use --engine perf");
    }
    this.pid = pid;
  }

  /** Aims at a command that has just been started, and at its descendants. */
  @Override
  public void launched(int pid) {
    this.pid = pid;
    launched = true;
    sampler.launched(pid);
  }

  @Override
  public String name() {
    return "stop";
  }

  @Override
  public long periodNanos() {
    return periodNanos;
  }

  @Override
  public void start() {
    news.follow(pid);
    sampler.watchAll(new WatchedProcess(pid, launched), !launched);
  }

  @Override
  public void await(long nanos) {
    LockSupport.parkNanos(nanos);
  }

  @Override
  public void drain() {
    Throwable failure = sampler.failure();
    sampler.queue.moveTo(batch);
    if (launched) {
      news.findChildren(child -> sampler.watchAll(new WatchedProcess(child, true), false));
    }
    news.reportCode();
    if (!batch.isEmpty()) {
      sink.batchStarted();
    }
    while (!batch.isEmpty()) {
      HeldSample sample = batch.remove();
      if (!sample.newName.isEmpty()) {
        sink.threadNamed(
            sample.snapshot.pid(),
            sample.snapshot.tid(),
            sample.newName,
            sample.snapshot.timeNanos());
      }
      sink.heldSample(sample.snapshot, sample.count, sample.inSystemCall);
      sampler.queue.recycle(sample);
    }
    sampler.queue.reportExits(sink);
    if (failure != null) {
      throw new IllegalStateException("holding threads failed: " + failure, failure);
    }
  }

  @Override
  public void stop() {
    sampler.stop();
  }

  /** No snapshot is dropped: while the sink is behind, none is taken. */
  @Override
  public long lost() {
    return 0;
  }

  @Override
  public int[] descendants() {
    return news.descendantsOf(pid);
  }

  @Override
  public boolean has(BlindSpot blindSpot) {
    return blindSpot == BlindSpot.BETWEEN_LOOKS;
  }

  @Override
  public List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    findings.add(Finding.of(new Detail.AllBySuspension(reason, sampler.longestSuspensionNanos())));
    sampler.obstacles().forEach(why -> findings.add(Finding.of(new Detail.ThreadsNotSampled(why))));
    return findings;
  }

  @Override
  public void close() {
    sampler.stop();
    news.close();
  }
}
