package dev.jfathom.recorder.stop;

import dev.jfathom.linux.process.Scheduling;
import dev.jfathom.recorder.capture.HeldSampleSink;
import dev.jfathom.recorder.perf.coverage.Budget;
import java.util.ArrayDeque;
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
 * The one thread that holds others. At random moments, a period apart on average, it looks at the
 * threads that it was given and takes a snapshot of those that are running.
 */
final class Sampler implements Census.Sampling {
  /** Below this, holds would take much of a thread's time. A snapshot then counts several times. */
  private static final long MIN_GAP_NANOS = 1_000_000;

  /** A hold cannot end while its thread is in an uninterruptible sleep, but a recording must. */
  private static final long PATIENCE_MILLIS = 2000;

  /** A look stands for no more, since a longer gap means that we were suspended. */
  private static final long MAX_LATENESS_NANOS = 200_000_000;

  /** A gauge takes two, and as many again are left for perf and the rest of the process. */
  private static final int DESCRIPTORS_PER_OPEN_GAUGE = 4;

  final HeldQueue queue = new HeldQueue();

  private final long periodNanos;
  private final Holder holder;
  private final Thread thread =
      Thread.ofPlatform().name("jfathom-stop").daemon().unstarted(this::run);
  private final Queue<Runnable> requests = new ConcurrentLinkedQueue<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final Set<String> obstacles = new CopyOnWriteArraySet<>();
  private final List<Census> censuses = new ArrayList<>();
  private final List<WatchedThread> polled = new ArrayList<>();
  private int maxOpenGauges;
  private long lookStartNanos;
  private long lastCopyNanos;
  private volatile boolean stopped;
  private volatile @Nullable Throwable failure;

  Sampler(long periodNanos, HeldSampleSink sink) {
    this.periodNanos = periodNanos;
    holder = new Holder(sink);
  }

  WatchedThread newThread(WatchedProcess process, int tid) {
    return new WatchedThread(process, tid, periodNanos);
  }

  /** Samples one thread until it is dismissed. */
  void watch(WatchedThread watched) {
    request(() -> poll(watched));
  }

  /** Samples every thread of a process: from now on, or with the time that it has used so far. */
  void watchAll(WatchedProcess process, boolean fromNow) {
    Census census = new Census(process, periodNanos, queue);
    Queue<WatchedThread> running = new ArrayDeque<>();
    if (fromNow) {
      census.startNow(running::add);
    }
    request(() -> {
      censuses.add(census);
      running.forEach(this::poll);
    });
  }

  /** Names the launched command, before any of its threads is watched. */
  void launched(int pid) {
    holder.leaveUnreaped(pid);
  }

  /** What has ended the sampler's thread, if anything has. */
  @Nullable Throwable failure() {
    return failure;
  }

  /** Final. Waits for a hold that is under way, unless that outlasts our patience. */
  synchronized void stop() {
    boolean running = !stopped && thread.isAlive();
    stopped = true;
    if (running) {
      LockSupport.unpark(thread);
      ended.completeOnTimeout(false, PATIENCE_MILLIS, TimeUnit.MILLISECONDS).join();
    }
  }

  long longestSuspensionNanos() {
    return holder.longestNanos();
  }

  /** Why some threads could not be held. */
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
      // A look that waits for a CPU comes when another thread yields one, not at a random moment.
      Scheduling.wakePromptly();
      lookUntilStopped();
    } catch (RuntimeException | Error unexpected) {
      failure = unexpected;
    } finally {
      polled.forEach(watched -> watched.gauge.close());
      censuses.forEach(Census::close);
      ended.complete(true);
    }
  }

  private void lookUntilStopped() {
    long meanGap = Math.max(periodNanos, MIN_GAP_NANOS);
    maxOpenGauges = Budget.available().descriptors() / DESCRIPTORS_PER_OPEN_GAUGE;
    long last = System.nanoTime();
    long next = last;
    while (!stopped) {
      for (Runnable request; (request = requests.poll()) != null; ) {
        request.run();
      }
      long now = System.nanoTime();
      if (polled.isEmpty() && censuses.isEmpty()) {
        LockSupport.park();
        last = System.nanoTime();
        next = last + ThreadLocalRandom.current().nextLong(meanGap);
      } else if (now - next < 0) {
        LockSupport.parkNanos(next - now);
      } else {
        long copyNanos = look(now, Math.min(now - last, 2 * meanGap + MAX_LATENESS_NANOS));
        last = now;
        long gap = meanGap / 2 + ThreadLocalRandom.current().nextLong(meanGap);
        // However deep its stack, a thread gets to run at least as long as it was held.
        next = Math.max(now + gap, System.nanoTime() + copyNanos);
      }
    }
  }

  /** Returns the time that the longest copy took. */
  private long look(long now, long gapNanos) {
    lookStartNanos = now;
    censuses.removeIf(Census::isOver);
    long longestCopy = 0;
    for (int i = polled.size() - 1; i >= 0 && !stopped; i--) {
      WatchedThread watched = polled.get(i);
      if (!watched.advance() || watched.dismissed || (!censuses.isEmpty() && watched.isIdle(now))) {
        // The sweeps make up for the time that has no samples yet.
        watched.process.explainedNanos -= watched.account.takeUnpaid();
        watched.polled = false;
        watched.gauge.close();
        polled.remove(i);
      } else if (watched.gauge.readRunnable()) {
        longestCopy = Math.max(longestCopy, sample(watched, gapNanos));
      }
      if (i >= maxOpenGauges) {
        watched.gauge.close();
      }
    }
    for (int i = 0; i < censuses.size(); i++) {
      censuses.get(i).check(this);
    }
    return longestCopy;
  }

  /** Returns the time that the copy took. */
  private long sample(WatchedThread watched, long gapNanos) {
    int due = watched.account.due(gapNanos);
    if (due == 0) {
      return 0;
    }
    int count = take(watched, due, watched.inSystemCall);
    watched.account.pay(count, lastCopyNanos);
    return lastCopyNanos;
  }

  @Override
  public int take(WatchedThread watched, int due, IntUnaryOperator inSystemCall) {
    lastCopyNanos = 0;
    boolean refusedBefore = watched.refused;
    boolean spared = watched.process.mustSpare(watched.tid);
    watched.refused |= spared;
    HeldSample sample = spared || stopped ? null : snapshotOf(watched);
    if (sample == null) {
      if (watched.refused && !refusedBefore) {
        obstacles.add(watched.process.obstacle(watched.tid).orElse("ptrace was refused"));
      }
      return 0;
    }
    lastCopyNanos = holder.copyNanos();
    // A thread that this one has pushed off its CPU is queued only since the look began.
    boolean countsQueued = watched.polled && watched.account.competes();
    if (!countsQueued && watched.wasQueuedAt(lookStartNanos)) {
      queue.giveBack(sample);
      return 0;
    }
    int count = sample.inSystemCall ? inSystemCall.applyAsInt(due) : due;
    sample.count = count;
    String name = watched.gauge.name();
    sample.newName = name.equals(watched.announcedName) ? "" : name;
    watched.announcedName = name;
    queue.add(sample);
    return count;
  }

  private @Nullable HeldSample snapshotOf(WatchedThread watched) {
    HeldSample sample = queue.borrow((long) watched.stackCapacity + watched.savedCapacity);
    if (sample != null && !holder.take(watched, sample)) {
      queue.giveBack(sample);
      return null;
    }
    return sample;
  }

  @Override
  public void poll(WatchedThread watched) {
    watched.readInnerId();
    watched.polled = true;
    polled.add(watched);
  }

  @Override
  public int spareGauges() {
    return (maxOpenGauges - polled.size()) / censuses.size();
  }
}
