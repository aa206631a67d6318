package dev.jfathom.cli.session;

import dev.jfathom.cli.output.Delivery;
import dev.jfathom.cli.output.Stderr;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.recorder.Progress;
import dev.jfathom.recorder.Recording;
import dev.jfathom.recorder.RecordingOptions;
import dev.jfathom.recorder.find.TargetFinder;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import picocli.CommandLine.ExitCode;

/** One recording, from its start to the exit status. */
public final class Session {
  /** Most commands end sooner than this after Ctrl-C, and then there is nothing to explain. */
  private static final Duration SLOW_EXIT = Duration.ofSeconds(1);

  private final RecordingOptions options;
  private final Delivery delivery;
  private final Signals signals;
  private final HeapTrimmer heap = new HeapTrimmer();
  private final Set<String> toldObstacles = new HashSet<>();

  private Duration lastUninterrupted = Duration.ZERO;
  private boolean explainedWait;

  public Session(RecordingOptions options, Delivery delivery, Signals signals) {
    this.options = options;
    this.delivery = delivery;
    this.signals = signals;
  }

  public int attach(String target) {
    try (Recording recording = Recording.attach(TargetFinder.find(target), options)) {
      signals.directTo(recording);
      Profile last;
      try (ProgressLine line = new ProgressLine(recording.pid(), options.duration())) {
        last = record(recording, line::show);
      }
      return delivery.finish(last);
    }
  }

  /** There is no progress line, since the command writes to the same terminal. */
  public int launch(List<String> command) {
    if (Stderr.IS_TERMINAL) {
      Stderr.say("recording " + command.getFirst() + "...");
    }
    try (Recording recording = Recording.launch(command, options)) {
      signals.directTo(recording);
      Profile last = record(recording, this::explainSlowExit);
      CompletableFuture<Integer> exit =
          CompletableFuture.supplyAsync(
              recording::awaitExit, task -> Thread.ofPlatform().daemon().start(task));
      int ourStatus = delivery.finish(last);
      if (!exit.isDone()
          && (durationEnded() || delivery.isStuck())
          && !signals.abandoned().isDone()) {
        Stderr.say("the recording is over; waiting for the command to exit");
      }
      int status = exit.applyToEither(signals.abandoned(), first -> first).join();
      if (!exit.isDone()) {
        Stderr.say("the command is still running, as pid " + recording.pid());
      }
      return status != ExitCode.OK ? status : ourStatus;
    }
  }

  private boolean durationEnded() {
    Duration limit = options.duration();
    return limit != null && delivery.recorded().compareTo(limit) >= 0;
  }

  private void explainSlowExit(Progress progress) {
    if (!signals.interrupted()) {
      lastUninterrupted = progress.elapsed();
    } else if (!explainedWait
        && progress.elapsed().minus(lastUninterrupted).compareTo(SLOW_EXIT) > 0) {
      explainedWait = true;
      Stderr.say("waiting for the command to exit; press Ctrl-C again to write the profile now");
    }
  }

  /** Returns the last slice. */
  private Profile record(Recording recording, Consumer<Progress> onProgress) {
    return recording.run(
        progress -> {
          for (String obstacle : progress.obstacles()) {
            if (toldObstacles.add(obstacle)) {
              Stderr.say(obstacle);
            }
          }
          onProgress.accept(progress);
          heap.trimIfGrown();
          if (delivery.isStuck()) {
            recording.stop();
          }
        },
        delivery.sliceLength(),
        delivery::accept);
  }
}
