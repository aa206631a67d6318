package dev.jfathom.recorder.suspend;

import dev.jfathom.core.capture.Sample;
import dev.jfathom.linux.process.Scheduling;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.source.Lane;
import dev.jfathom.recorder.source.SuspendHooks;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that suspends others for CPU samples. At random moments, a period apart on
 * average, it polls the threads that it was given and takes a snapshot of those that are running.
 */
final class Sampler implements Sweeper.Sampling {
  /**
   * The shortest gap between polls, or suspensions would take much of a thread's time. At a shorter
   * period each snapshot counts as several samples instead.
   */
  private static final long MIN_GAP_NANOS = 1_000_000;

  /** How long {@link #stop} waits, since suspending a thread in an uninterruptible sleep blocks. */
  private static final long PATIENCE_MILLIS = 2000;

  /** Limits the time that a late poll covers: a longer gap means that this process was stopped. */
  private static final long MAX_LATENESS_NANOS = 200_000_000;

  /**
   * One thread's files are kept open for every this many available descriptors. They take two, so
   * this source uses at most half.
   */
  private static final int DESCRIPTORS_PER_OPEN_THREAD = 4;

  private final long periodNanos;
  private final Lane lane;
  private final Snapshotter snapshotter;
  private final Thread thread =
      Thread.ofPlatform().name("jfathom-sampler").daemon().unstarted(this::run);
  private final Queue<Runnable> requests = new ConcurrentLinkedQueue<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final Set<String> obstacles = new CopyOnWriteArraySet<>();
  private final List<Sweeper> sweepers = new ArrayList<>();
  private final List<WatchedThread> polled = new ArrayList<>();
  private int maxOpen;
  private long pollStartNanos;
  private long lastCopyNanos;
  private volatile boolean stopped;
  private volatile @Nullable Throwable failure;

  Sampler(long periodNanos, Lane lane, SuspendHooks hooks) {
    this.periodNanos = periodNanos;
    this.lane = lane;
    snapshotter = new Snapshotter(hooks);
  }

  /** Samples one thread from now on, until it is dismissed. */
  WatchedThread watch(WatchedProcess process, int tid) {
    WatchedThread watched = new WatchedThread(process, tid, periodNanos);
    watched.startNow();
    request(() -> poll(watched));
    return watched;
  }

  /** Samples every thread of a process: from now on, or with the time that it has used so far. */
  void watchAll(WatchedProcess process, boolean fromNow) {
    Sweeper sweeper = new Sweeper(process, periodNanos, this, lane);
    List<WatchedThread> running = fromNow ? sweeper.startNow() : List.of();
    request(() -> {
      sweepers.add(sweeper);
      running.forEach(this::poll);
    });
  }

  /** Names the launched command, before any of its threads is watched. */
  void launched(int pid) {
    snapshotter.leaveUnreaped(pid);
  }

  /** What has ended the sampler's thread, if anything has. */
  @Nullable Throwable failure() {
    return failure;
  }

  /** Stops permanently. Waits up to {@link #PATIENCE_MILLIS} for a suspension that is under way. */
  synchronized void stop() {
    boolean running = !stopped && thread.isAlive();
    stopped = true;
    if (running) {
      LockSupport.unpark(thread);
      ended.completeOnTimeout(false, PATIENCE_MILLIS, TimeUnit.MILLISECONDS).join();
    }
  }

  Lane lane() {
    return lane;
  }

  long longestSuspensionNanos() {
    return snapshotter.longestSuspensionNanos();
  }

  /** Why some threads could not be suspended. */
  Set<String> obstacles() {
    return obstacles;
  }

  private synchronized void request(Runnable request) {
    if (stopped) {
      return;
    }
    requests.add(request);
    if (thread.getState() == Thread.State.NEW) {
      thread.start();
    }
    LockSupport.unpark(thread);
  }

  private void run() {
    try {
      // A poll that waits for a CPU comes when another thread yields one, not at a random moment.
      Scheduling.wakePromptly();
      pollUntilStopped();
    } catch (RuntimeException | Error unexpected) {
      failure = unexpected;
    } finally {
      polled.forEach(watched -> watched.task.close());
      sweepers.forEach(Sweeper::close);
      ended.complete(true);
    }
  }

  private void pollUntilStopped() {
    long meanGap = Math.max(periodNanos, MIN_GAP_NANOS);
    maxOpen = Budget.available().descriptors() / DESCRIPTORS_PER_OPEN_THREAD;
    long last = System.nanoTime();
    long next = last;
    while (!stopped) {
      for (Runnable request; (request = requests.poll()) != null; ) {
        request.run();
      }
      long now = System.nanoTime();
      if (polled.isEmpty() && sweepers.isEmpty()) {
        LockSupport.park();
        last = System.nanoTime();
        next = last + ThreadLocalRandom.current().nextLong(meanGap);
      } else if (now - next < 0) {
        LockSupport.parkNanos(next - now);
      } else {
        long copyNanos = pollAll(now, Math.min(now - last, 2 * meanGap + MAX_LATENESS_NANOS));
        last = now;
        long gap = meanGap / 2 + ThreadLocalRandom.current().nextLong(meanGap);
        // However deep its stack, a thread gets to run at least as long as it was suspended.
        next = Math.max(now + gap, System.nanoTime() + copyNanos);
      }
    }
  }

  /** Returns the time that the longest copy took. */
  private long pollAll(long now, long gapNanos) {
    pollStartNanos = now;
    sweepers.removeIf(Sweeper::isOver);
    long longestCopy = 0;
    for (int i = polled.size() - 1; i >= 0 && !stopped; i--) {
      WatchedThread watched = polled.get(i);
      if (!watched.readClocks()
          || watched.dismissed
          || (!sweepers.isEmpty() && watched.isIdle(now))) {
        // The sweeps make up for the time that has no samples yet.
        watched.process.explainedNanos -= watched.weights.takeUnsampled();
        watched.polled = false;
        watched.task.close();
        polled.remove(i);
      } else if (watched.task.readRunnable()) {
        longestCopy = Math.max(longestCopy, sample(watched, gapNanos));
      }
      if (i >= maxOpen) {
        watched.task.close();
      }
    }
    for (int i = 0; i < sweepers.size(); i++) {
      sweepers.get(i).sweepIfDue((maxOpen - polled.size()) / sweepers.size());
    }
    return longestCopy;
  }

  /** Returns the time that the copy took. */
  private long sample(WatchedThread watched, long gapNanos) {
    int due = watched.weights.due(gapNanos);
    if (due == 0) {
      return 0;
    }
    int count = take(watched, due, watched.inSystemCall);
    watched.weights.noteSampled(count, lastCopyNanos);
    return lastCopyNanos;
  }

  @Override
  public int take(WatchedThread watched, int due, IntUnaryOperator inSystemCall) {
    lastCopyNanos = 0;
    boolean refusedBefore = watched.refused;
    boolean spared = watched.process.mustSpare(watched.tid);
    watched.refused |= spared;
    // While the lane is full, the thread's CPU time goes to its later samples.
    Sample sample = spared || stopped || lane.isFull() ? null : snapshotter.take(watched);
    if (sample == null) {
      if (watched.refused && !refusedBefore) {
        obstacles.add(watched.process.obstacle(watched.tid).orElse("ptrace was refused"));
      }
      return 0;
    }
    lastCopyNanos = snapshotter.copyNanos();
    // A thread that the sampler itself has preempted is queued only since the poll began.
    boolean countsQueued = watched.polled && watched.weights.competes();
    if (!countsQueued && watched.wasQueuedAt(pollStartNanos)) {
      return 0;
    }
    int count = sample.kernelDepth() > 0 ? inSystemCall.applyAsInt(due) : due;
    long takenNanos = sample.snapshot().timeNanos();
    // Sweepers are used only without perf, so no other source reports the names.
    if (!sweepers.isEmpty() && !watched.task.name().equals(watched.announcedName)) {
      watched.announcedName = watched.task.name();
      lane.threadNamed(watched.pid, watched.tid, watched.announcedName, takenNanos);
    }
    sample.weigh(count, takenNanos);
    lane.sample(sample);
    return count;
  }

  @Override
  public void poll(WatchedThread watched) {
    watched.readInnerId();
    watched.polled = true;
    polled.add(watched);
  }
}
