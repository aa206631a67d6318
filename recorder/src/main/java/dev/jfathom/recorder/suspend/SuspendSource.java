package dev.jfathom.recorder.suspend;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.linux.proc.TaskReader;
import dev.jfathom.linux.process.Suspender;
import dev.jfathom.recorder.source.Backlog;
import dev.jfathom.recorder.source.Lane;
import dev.jfathom.recorder.source.Source;
import dev.jfathom.recorder.source.SuspendHooks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Samples CPU time by suspending threads: all of them, or those that a {@link Handover} picks. */
public final class SuspendSource implements Source, Handover.Suspensions {
  private final Sampler sampler;
  private final boolean launched;
  private final IntObjectHashMap<WatchedProcess> processes = new IntObjectHashMap<>();

  /** Why every thread is sampled; null if only the threads that are handed over are sampled. */
  private final @Nullable String reasonForAll;

  private int pid;
  private IntHashSet children = new IntHashSet();

  private SuspendSource(Sampler sampler, boolean launched, @Nullable String reasonForAll) {
    this.sampler = sampler;
    this.launched = launched;
    this.reasonForAll = reasonForAll;
  }

  /** Suspends no thread until one is handed over. */
  public static SuspendSource onRequest(
      long periodNanos, Lane lane, SuspendHooks hooks, boolean launched) {
    return new SuspendSource(new Sampler(periodNanos, lane, hooks), launched, null);
  }

  /**
   * Samples every thread, and those of a launched command's descendants.
   *
   * @param reason why perf is not used; empty if the user chose this
   * @throws SetupException if no thread can be suspended here
   */
  public static SuspendSource forAll(
      long periodNanos, Lane lane, SuspendHooks hooks, boolean launched, String reason) {
    Optional<String> obstacle = obstacleOnHost();
    if (obstacle.isPresent()) {
      throw new SetupException("cannot suspend threads: " + obstacle.get());
    }
    return new SuspendSource(new Sampler(periodNanos, lane, hooks), launched, reason);
  }

  public long longestSuspensionNanos() {
    return sampler.longestSuspensionNanos();
  }

  /** Refuses a process that has a tracer, if every thread is to be sampled. */
  @Override
  public void attach(int pid) {
    Optional<String> tracer =
        reasonForAll == null ? Optional.empty() : process(pid).otherTracer(pid);
    if (tracer.isPresent()) {
      throw new SetupException(
          "cannot suspend threads: " + tracer.get() + "; detach that, or use --engine perf");
    }
  }

  @Override
  public void prepare(int pid) {
    this.pid = pid;
    if (launched) {
      sampler.launched(pid);
    }
  }

  @Override
  public void start(long startNanos) {
    if (reasonForAll != null) {
      sampler.watchAll(process(pid), !launched);
    }
  }

  @Override
  public Backlog backlog() {
    return reasonForAll == null && sampler.lane().isEmpty() ? Backlog.NOTHING : Backlog.URGENT;
  }

  /**
   * Ends the batch now, since the mappings in /proc are polled next and that poll must be later
   * than every sample.
   */
  @Override
  public void beforeDrain() {
    if (reasonForAll != null) {
      sampler.lane().closeBatch();
    }
  }

  @Override
  public void follow(int[] descendants) {
    if (reasonForAll == null) {
      return;
    }
    for (int child : descendants) {
      if (!children.contains(child)) {
        sampler.watchAll(new WatchedProcess(child, true), false);
      }
    }
    children = IntHashSet.from(descendants);
  }

  @Override
  public void afterDrain(int[] descendants) {
    Throwable failure = sampler.failure();
    if (failure != null && reasonForAll != null) {
      throw new IllegalStateException("suspending threads failed: " + failure, failure);
    }
  }

  @Override
  public Handover.@Nullable Lease take(int pid, int tid) {
    WatchedProcess process = process(pid);
    Optional<String> obstacle = obstacleOnHost().or(() -> process.obstacle(tid));
    obstacle.ifPresent(sampler.obstacles()::add);
    return obstacle.isPresent() ? null : sampler.watch(process, tid);
  }

  @Override
  public boolean hasFailed() {
    return sampler.failure() != null;
  }

  @Override
  public void processExited(int pid) {
    processes.remove(pid);
  }

  @Override
  public void stop() {
    sampler.stop();
  }

  @Override
  public List<Finding> findings() {
    List<Detail> details = new ArrayList<>();
    if (reasonForAll != null) {
      details.add(new Detail.AllBySuspension(reasonForAll, longestSuspensionNanos()));
      sampler.obstacles().forEach(why -> details.add(new Detail.ThreadsNotSampled(why)));
    } else {
      sampler.obstacles().forEach(why -> details.add(new Detail.ThreadsNotSuspended(why)));
      Optional.ofNullable(sampler.failure())
          .ifPresent(failure -> details.add(new Detail.SuspensionFailed(failure.toString())));
    }
    return details.stream().map(Finding::of).toList();
  }

  @Override
  public void close() {
    sampler.stop();
  }

  private WatchedProcess process(int pid) {
    WatchedProcess process = processes.get(pid);
    if (process == null) {
      process = new WatchedProcess(pid, launched);
      processes.put(pid, process);
    }
    return process;
  }

  private static Optional<String> obstacleOnHost() {
    if (!Suspender.isAllowed()) {
      return Optional.of(
          "a seccomp filter forbids ptrace; allow that call, or start the container with --cap-add"
              + " SYS_PTRACE");
    }
    return TaskReader.isSupported()
        ? Optional.empty()
        : Optional.of("this kernel has no schedstat files; use one with CONFIG_SCHED_INFO");
  }
}
