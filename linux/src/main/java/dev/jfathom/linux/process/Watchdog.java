package dev.jfathom.linux.process;

import dev.jfathom.linux.proc.Freezer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * Bounds how long a thread stays suspended when this process is stopped or frozen meanwhile.
 *
 * <p>Two kernel timers run during each suspension, and a thread keeps restarting them, so they fire
 * only if this process does not run. The first sends SIGCONT: a stopped process then finishes the
 * suspension and stops itself again. That does not wake a frozen process, so the second sends
 * SIGKILL, and the kernel releases the thread of a dead tracer.
 *
 * <p>The timers also run for as long as there are {@link Traps}, which end with this process too.
 */
final class Watchdog {
  private static final Duration CONTINUE_AFTER = Duration.ofMillis(160);

  /**
   * We stop ourselves again only this soon after our own SIGCONT, since later that might undo a
   * SIGCONT from someone else. A script's pause seldom ends within this short time.
   */
  private static final long STOP_AGAIN_NANOS = 20_000_000;

  /**
   * How long this process may stay frozen before it is killed. It is long, since that ends the
   * recording, and a host that swaps can stall a process for seconds.
   */
  private static final Duration KILL_AFTER = Duration.ofSeconds(5);

  private static final long TICK_NANOS = 50_000_000;
  private static final int TICKS_PER_CGROUP_CHECK = 10;
  private static final int IDLE_TICKS_TO_END = 20;
  private static final int SIGKILL = 9;
  private static final int SIGSTOP = 19;

  private static volatile boolean mayKill;

  // The thread that runs the constructor owns these.
  private final Thread thread = Thread.currentThread();
  private final StopMarker marker = new StopMarker();
  private final SignalTimer continuing = new SignalTimer(StopMarker.SIGCONT);
  private final SignalTimer killing = new SignalTimer(SIGKILL);

  private volatile int pid;
  private volatile boolean killingHelps;

  // Guarded by this.
  private boolean isSuspending;
  private boolean isContinuingSet;
  private boolean isKillingSet;
  private boolean hasFired;
  private long firingNanos;
  private int idleTicks;

  private Watchdog(int pid) {
    this.pid = pid;
    checkCgroups();
  }

  /**
   * Allows killing a frozen process. Off by default, since an application that uses the library
   * must not be killed.
   */
  static void allowKill() {
    mayKill = true;
  }

  /** Starts a watchdog, which ends by itself after a second without suspensions or traps. */
  static Watchdog start(int pid) {
    CompletableFuture<Watchdog> started = new CompletableFuture<>();
    Thread.ofPlatform()
        .name("jfathom-watchdog")
        .daemon()
        .uncaughtExceptionHandler((_, failure) -> started.completeExceptionally(failure))
        .start(() -> {
          Watchdog watchdog = new Watchdog(pid);
          started.complete(watchdog);
          watchdog.run();
        });
    return started.join();
  }

  /** Sets the timers for a suspension in that process. False if this watchdog has ended. */
  synchronized boolean beginSuspension(int pid) {
    if (idleTicks >= IDLE_TICKS_TO_END) {
      return false;
    }
    this.pid = pid;
    idleTicks = 0;
    setTimers(true);
    return true;
  }

  synchronized void endSuspension() {
    setTimers(false);
    if (hasFired) {
      LockSupport.unpark(thread);
    }
  }

  /**
   * Runs something that stops this process, outside a suspension, with all traps and timers off.
   */
  synchronized void stopSafely(Runnable stop) {
    Traps.whileOff(() -> {
      setTimers(false, false);
      stop.run();
    });
    setTimers(false);
  }

  private void run() {
    try (continuing;
        killing) {
      for (int ticks = 1; tick(); ticks++) {
        if (ticks % TICKS_PER_CGROUP_CHECK == 0) {
          checkCgroups();
        }
        LockSupport.parkNanos(TICK_NANOS);
      }
    }
  }

  /** Returns false once it is time to end. No suspension can begin during the call. */
  private synchronized boolean tick() {
    if (isSuspending || isContinuingSet) {
      setTimers(isSuspending);
    }
    if (hasFired && !isSuspending) {
      hasFired = false;
      // The timer also fires if we were frozen, or only short of CPU time.
      if (marker.takeWasStopped() && System.nanoTime() - firingNanos < STOP_AGAIN_NANOS) {
        stopSafely(() -> StopMarker.signalThisThread(SIGSTOP));
      }
      return true;
    }
    idleTicks = isContinuingSet ? 0 : idleTicks + 1;
    if (!hasFired && idleTicks < IDLE_TICKS_TO_END) {
      marker.renew();
    }
    return idleTicks < IDLE_TICKS_TO_END;
  }

  private void setTimers(boolean suspending) {
    setTimers(suspending, suspending || Traps.exist());
  }

  private void setTimers(boolean suspending, boolean running) {
    boolean wasIdle = continuing.set(running ? CONTINUE_AFTER : Duration.ZERO);
    hasFired |= isContinuingSet && wasIdle;
    isContinuingSet = running;
    firingNanos = hasFired ? firingNanos : System.nanoTime() + CONTINUE_AFTER.toNanos();
    isSuspending = suspending;
    boolean kills = running && killingHelps;
    if (kills || isKillingSet) {
      killing.set(kills ? KILL_AFTER : Duration.ZERO);
    }
    isKillingSet = kills;
  }

  /** Killing does not help if the target would be frozen together with us. */
  private void checkCgroups() {
    killingHelps = mayKill && Freezer.onlyV2Separates(pid);
  }
}
