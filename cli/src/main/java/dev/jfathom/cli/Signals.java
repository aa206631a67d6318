package dev.jfathom.cli;

import dev.jfathom.recorder.Recording;
import dev.jfathom.recorder.Recording.Signal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Turns INT, TERM and HUP into an orderly end, so that the profile is still written.
 *
 * <p>Any of them stops the recording of an attached process. A launched command decides for itself:
 * TERM and HUP are passed on, Ctrl-C has reached it already, and only a second Ctrl-C stops waiting
 * for it. In both cases a third request ends jfathom at once, in case an output blocks.
 *
 * <p>Ctrl-Z waits until no thread of the target is held.
 */
final class Signals {
  /** What a shell reports for a command that Ctrl-C ended. */
  static final int INTERRUPTED = 130;

  private static final int REQUESTS_TO_ABORT = 3;

  private final boolean launching;
  private final AtomicInteger requests = new AtomicInteger();
  private final CompletableFuture<Recording> recording = new CompletableFuture<>();
  private final CompletableFuture<Integer> abandoned = new CompletableFuture<>();

  private Signals(boolean launching) {
    this.launching = launching;
  }

  /** A signal that was ignored when jfathom started, as under nohup, stays ignored. */
  static Signals handle(boolean launching) {
    Signals signals = new Signals(launching);
    for (Signal signal : Signal.values()) {
      sun.misc.Signal.handle(new sun.misc.Signal(signal.name()), _ -> signals.receive(signal));
    }
    sun.misc.Signal suspend = new sun.misc.Signal("TSTP");
    sun.misc.SignalHandler before =
        sun.misc.Signal.handle(suspend, _ -> Recording.suspendProcess());
    if (before.equals(sun.misc.SignalHandler.SIG_IGN)) {
      sun.misc.Signal.handle(suspend, before);
    }
    return signals;
  }

  /** Signals that came earlier take effect now. */
  void directTo(Recording started) {
    recording.complete(started);
  }

  boolean interrupted() {
    return requests.get() > 0;
  }

  /** Completes, with jfathom's exit status, when the user will not wait for the command. */
  CompletableFuture<Integer> abandoned() {
    return abandoned;
  }

  /** Runs on a new thread for each signal. */
  private void receive(Signal signal) {
    // Ctrl-C cannot have reached a command that has not started yet.
    if (launching && (signal != Signal.INT || !recording.isDone())) {
      recording.join().signal(signal);
      return;
    }
    int count = requests.incrementAndGet();
    if (count >= REQUESTS_TO_ABORT) {
      System.exit(INTERRUPTED);
    }
    if (!launching || count > 1) {
      abandoned.complete(INTERRUPTED);
      recording.join().stop();
    }
  }
}
