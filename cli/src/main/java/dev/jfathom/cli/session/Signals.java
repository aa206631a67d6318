package dev.jfathom.cli.session;

import dev.jfathom.cli.output.Delivery;
import dev.jfathom.recorder.Caller;
import dev.jfathom.recorder.Pauses;
import dev.jfathom.recorder.Recording;
import dev.jfathom.recorder.Recording.Signal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Turns INT, TERM and HUP into an orderly end, so that the profile is still written.
 *
 * <p>Any of them stops the recording of an attached process. A launched command decides for itself:
 * TERM and HUP are passed on, Ctrl-C has reached it already, and only a second signal makes jfathom
 * stop waiting for it. In both cases a third ends jfathom without writing, in case an output
 * blocks.
 *
 * <p>Ctrl-Z waits until no thread of the target is suspended.
 */
public final class Signals {
  /** What a shell reports for a command that Ctrl-C ended. */
  static final int INTERRUPTED = 130;

  /**
   * Other signals that the JVM does not handle. By default they would kill jfathom before it has
   * restored the target's flag that {@code --precise} switched on.
   */
  private static final List<String> ALSO_FATAL =
      List.of("USR1", "ALRM", "XCPU", "VTALRM", "PROF", "IO", "PWR");

  private static final int REQUESTS_TO_ABORT = 3;

  /**
   * The time limit for cleaning up after an abort. Closing a recording can take two seconds, if a
   * suspension does not end.
   */
  private static final long CLEANUP_SECONDS = 3;

  private final boolean launching;
  private final AtomicInteger requests = new AtomicInteger();
  private final CompletableFuture<Recording> recording = new CompletableFuture<>();
  private final CompletableFuture<Delivery> outputs = new CompletableFuture<>();
  private final CompletableFuture<Integer> abandoned = new CompletableFuture<>();

  /**
   * Whether jfathom was started with INT ignored. A launched command then ignores it too, so
   * jfathom must not wait for the command to react.
   */
  private final boolean callerIgnoresInterrupt = Caller.reclaimInterrupt();

  private Signals(boolean launching) {
    this.launching = launching;
  }

  /**
   * A signal that was ignored when jfathom started, as under nohup, stays ignored. INT is the
   * exception, since a script's shell ignores it for every command that is started with {@code &}.
   */
  public static Signals handle(boolean launching) {
    Signals signals = new Signals(launching);
    for (Signal signal : Signal.values()) {
      sun.misc.Signal.handle(new sun.misc.Signal(signal.name()), _ -> signals.receive(signal));
    }
    if (!launching) {
      for (String name : ALSO_FATAL) {
        handleUnlessIgnored(name, () -> signals.receive(Signal.TERM));
      }
      // With "stty tostop", a background write of the progress line would stop jfathom, perhaps
      // while a thread of the target is suspended.
      sun.misc.Signal.handle(new sun.misc.Signal("TTOU"), sun.misc.SignalHandler.SIG_IGN);
    }
    stopOnlyBetweenSuspensions();
    return signals;
  }

  /** Makes Ctrl-Z wait until no thread of the target is suspended. */
  public static void stopOnlyBetweenSuspensions() {
    onSuspend(Pauses::stopProcess);
    Pauses.dieIfFrozen();
  }

  /** Replaces what Ctrl-Z does, unless it is ignored. */
  static void onSuspend(Runnable handler) {
    handleUnlessIgnored("TSTP", handler);
  }

  private static void handleUnlessIgnored(String name, Runnable handler) {
    sun.misc.Signal signal = new sun.misc.Signal(name);
    sun.misc.SignalHandler before = sun.misc.Signal.handle(signal, _ -> handler.run());
    if (before.equals(sun.misc.SignalHandler.SIG_IGN)) {
      sun.misc.Signal.handle(signal, before);
    }
  }

  /** Sets the recording that signals act on. Signals that came earlier take effect now. */
  void directTo(Recording started) {
    recording.complete(started);
  }

  public void discardOnAbort(Delivery reserved) {
    outputs.complete(reserved);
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
    int count = requests.incrementAndGet();
    if (count >= REQUESTS_TO_ABORT) {
      abort();
    }
    // Ctrl-C cannot have reached a command that has not started yet.
    if (launching && (signal != Signal.INT || !recording.isDone())) {
      recording.join().signal(signal);
    }
    if (!launching || count > 1 || (signal == Signal.INT && callerIgnoresInterrupt)) {
      abandoned.complete(INTERRUPTED);
      recording.join().stop();
    }
  }

  /**
   * Exits without writing the profile. First tries, with a timeout, to restore the target and to
   * remove partial files, except for their complete JFR chunks.
   */
  private void abort() {
    Executor ownThread = task -> Thread.ofPlatform().daemon().start(task);
    CompletableFuture.allOf(
            recording.thenAcceptAsync(Recording::close, ownThread),
            outputs.thenAcceptAsync(Delivery::close, ownThread))
        .orTimeout(CLEANUP_SECONDS, TimeUnit.SECONDS)
        .exceptionally(_ -> null)
        .join();
    System.exit(INTERRUPTED);
  }
}
