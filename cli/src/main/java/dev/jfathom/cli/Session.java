package dev.jfathom.cli;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.text.ClosingSummary;
import dev.jfathom.recorder.Progress;
import dev.jfathom.recorder.Recording;
import dev.jfathom.recorder.RecordingOptions;
import dev.jfathom.recorder.find.TargetFinder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.ExitCode;

/** One recording, from its start to the exit status. */
final class Session {
  /** Most commands end sooner than this after Ctrl-C, and then there is nothing to explain. */
  private static final Duration SLOW_EXIT = Duration.ofSeconds(1);

  private final RecordingOptions options;
  private final ViewOptions view;
  private final Outputs outputs;
  private final Signals signals;

  private Duration lastUninterrupted = Duration.ZERO;
  private boolean explainedWait;

  Session(RecordingOptions options, ViewOptions view, Outputs outputs, Signals signals) {
    this.options = options;
    this.view = view;
    this.outputs = outputs;
    this.signals = signals;
  }

  int attach(String target) {
    try (Recording recording = Recording.attach(TargetFinder.find(target), options)) {
      signals.directTo(recording);
      Profile profile;
      try (ProgressLine line = new ProgressLine(recording.pid(), options.duration())) {
        profile = recording.run(line::show);
      }
      return deliver(profile);
    }
  }

  /** There is no progress line, since the command writes to the same terminal. */
  int launch(List<String> command) {
    if (Stderr.IS_TERMINAL) {
      Stderr.say("recording " + command.getFirst() + "...");
    }
    try (Recording recording = Recording.launch(command, options)) {
      signals.directTo(recording);
      Profile profile = recording.run(this::explainSlowExit);
      CompletableFuture<Integer> exit =
          CompletableFuture.supplyAsync(
              recording::awaitExit, task -> Thread.ofPlatform().daemon().start(task));
      int ourStatus = deliver(profile);
      if (!exit.isDone() && durationEnded(profile) && !signals.abandoned().isDone()) {
        Stderr.say("the recording is over; waiting for the command to exit");
      }
      int status = exit.applyToEither(signals.abandoned(), first -> first).join();
      if (!exit.isDone()) {
        Stderr.say("the command is still running, as pid " + recording.pid());
      }
      return status != ExitCode.OK ? status : ourStatus;
    }
  }

  private boolean durationEnded(Profile profile) {
    Duration limit = options.duration();
    return limit != null && profile.info().duration().compareTo(limit) >= 0;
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

  /** Writes the profile and the closing summary, and returns the exit status. */
  private int deliver(Profile profile) {
    Outputs.Outcome outcome = outputs.write(profile, view);
    Stderr.print(ClosingSummary.render(profile));
    outcome.files().forEach(file -> Stderr.print("Wrote " + SafeText.of(file.toString()) + "\n"));
    outcome.failures().forEach(Stderr::say);
    return outcome.failures().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
