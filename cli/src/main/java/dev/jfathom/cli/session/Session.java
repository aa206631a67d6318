package dev.jfathom.cli.session;

import dev.jfathom.cli.output.Delivery;
import dev.jfathom.cli.output.Stderr;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.process.find.TargetCheck;
import dev.jfathom.process.find.TargetFinder;
import dev.jfathom.recorder.Progress;
import dev.jfathom.recorder.Recording;
import dev.jfathom.recorder.RecordingOptions;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import picocli.CommandLine.ExitCode;

/** One recording, from its start to the exit status. */
public final class Session {
  /**
   * How long a command may take to end after Ctrl-C before jfathom explains the wait. Most end
   * sooner.
   */
  private static final Duration SLOW_EXIT = Duration.ofSeconds(1);

  private final RecordingOptions options;
  private final Delivery delivery;
  private final Signals signals;
  private final HeapTrimmer heap = new HeapTrimmer();
  private final Evidence evidence = new Evidence();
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
      if (evidence.targetExitedAtOnce()) {
        throw TargetCheck.exitedTooSoon(recording.pid());
      }
      int status = finish(last, evidence.jvmExitedInStartUp());
      if (!evidence.targetExited()) {
        return status;
      }
      // A loop is meant to keep running, so exit with an error to let its supervisor know.
      boolean loopBroke = delivery.isLoop() && !durationEnded() && !signals.interrupted();
      Stderr.say(
          "process "
              + recording.pid()
              + " has exited"
              + (loopBroke ? ", which ends the loop" : ""));
      return loopBroke ? ExitCode.SOFTWARE : status;
    }
  }

  /**
   * Launches and records a command. There is no progress line, since the command writes to the same
   * terminal.
   */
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
      int ourStatus = finishLaunch(last, command, exit);
      if (!exit.isDone()
          && (durationEnded() || delivery.isStuck())
          && !signals.abandoned().isDone()) {
        Stderr.say("the recording is over; waiting for the command to exit");
      }
      int status = await(exit.applyToEither(signals.abandoned(), first -> first));
      if (!exit.isDone()) {
        Stderr.say("the command is still running, as pid " + recording.pid());
      }
      return status != ExitCode.OK ? status : ourStatus;
    }
  }

  /** Returns jfathom's own exit status. */
  private int finish(Profile last, boolean endedInStartUp) {
    boolean isVoid =
        endedInStartUp || evidence.isEmptyByMishap(!toldObstacles.isEmpty(), durationEnded());
    int status = delivery.finish(last, /* replacesFiles= */ !isVoid);
    return evidence.wasCutShort() ? ExitCode.SOFTWARE : status;
  }

  private static int await(CompletableFuture<Integer> status) {
    try {
      return status.join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof SetupException cause ? cause : failure;
    }
  }

  private int finishLaunch(Profile last, List<String> command, CompletableFuture<Integer> exit) {
    boolean isJava = command.getFirst().matches("(.*/)?java");
    int status =
        !evidence.suggestsFailedStart(isJava) || signals.interrupted()
            ? ExitCode.OK
            : exit.exceptionally(_ -> 0).join();
    if (status == ExitCode.OK) {
      return finish(last, /* endedInStartUp= */ false);
    }
    RecordingInfo info = last.info().withFirstFinding(evidence.failedStart(isJava, status));
    return finish(last.withInfo(info), /* endedInStartUp= */ true);
  }

  private boolean durationEnded() {
    Duration limit = options.duration();
    return limit != null && evidence.length().compareTo(limit) >= 0;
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
    Profile last =
        recording.run(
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
            delivery.firstSliceLength(),
            delivery.sliceLength(),
            slice -> {
              evidence.add(slice);
              delivery.accept(slice);
            });
    evidence.add(last);
    return last;
  }
}
