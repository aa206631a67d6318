package dev.jfathom.cli.session;

import static java.util.Objects.requireNonNullElse;

import dev.jfathom.cli.output.Delivery;
import dev.jfathom.cli.output.Stderr;
import dev.jfathom.cli.output.Stdout;
import dev.jfathom.cli.top.History;
import dev.jfathom.cli.top.LiveView;
import dev.jfathom.cli.top.PlainView;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.view.ProfileWriter;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.OutputFile;
import dev.jfathom.formats.OutputFormat;
import dev.jfathom.formats.text.FindingWords;
import dev.jfathom.process.find.TargetFinder;
import dev.jfathom.recorder.Recording;
import dev.jfathom.recorder.RecordingOptions;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;

/**
 * One run of {@code jfathom top}. The view has a thread of its own, so that a terminal or pipe that
 * takes no output never stalls the recording.
 */
public final class TopSession {
  private static final String DEFAULT_FILE = "jfathom-%p-%t.html";

  private final ViewOptions viewOptions;
  private final @Nullable String givenFile;
  private final String file;
  private final ProfileWriter writer;
  private final History history;
  private final Evidence evidence = new Evidence();
  private final PlainView plain;
  private final LiveView live;

  private volatile boolean isOver;
  private volatile boolean userLeft;
  private volatile @Nullable Throwable outputFailure;

  /**
   * Records nothing yet.
   *
   * @throws SetupException if the file's name implies a format that cannot be written
   */
  public TopSession(ViewOptions viewOptions, @Nullable String givenFile) {
    this.viewOptions = viewOptions;
    this.givenFile = givenFile;
    file = requireNonNullElse(givenFile, DEFAULT_FILE);
    writer = OutputFormat.forFile(file);
    history = new History(viewOptions, History.DEFAULT_BYTES);
    plain = new PlainView(history, new FileOutputStream(FileDescriptor.out));
    live = new LiveView(history, viewOptions, this::save);
  }

  public int run(String target, RecordingOptions options, Duration period, boolean isLive) {
    if (givenFile != null) {
      OutputFile.open(givenFile).close();
    }
    Signals signals = Signals.handle(false);
    RecordingInfo last;
    CompletableFuture<Void> view;
    try (Recording recording = Recording.attach(TargetFinder.find(target), options)) {
      signals.directTo(recording);
      view =
          CompletableFuture.runAsync(
              () -> show(recording, isLive), task -> Thread.ofPlatform().daemon().start(task));
      try {
        HeapTrimmer heap = new HeapTrimmer();
        Profile slice = recording.run(_ -> heap.trimIfGrown(), period, this::take);
        last = slice.info();
        isOver = true;
        takeLast(slice);
      } finally {
        isOver = true;
        // Wait for the view to restore the terminal before printing anything, even an error.
        view.exceptionally(_ -> null).join();
      }
    }
    boolean endedByItself = !userLeft && !signals.interrupted();
    int status;
    try {
      if (endedByItself || (!isLive && !userLeft)) {
        printAll();
      }
      // The live view has already shown all notes, except that the recording was cut short.
      last.findings().stream()
          .filter(finding -> !isLive || finding.is(Detail.CutShort.class))
          .map(FindingWords::of)
          .forEach(Stderr::say);
      status = explainEnd(last, options, endedByItself);
      reportSaves();
    } finally {
      saveAtEnd(last);
    }
    view.join();
    return status;
  }

  private void take(Profile slice) {
    evidence.add(slice);
    history.add(slice);
  }

  /** Adds the last slice. A failure is stored, not thrown, so that the earlier slices are saved. */
  private void takeLast(Profile slice) {
    try {
      take(slice);
    } catch (RuntimeException | Error failure) {
      outputFailure = failure;
    }
  }

  private void saveAtEnd(RecordingInfo last) {
    if (givenFile == null) {
      return;
    }
    if (evidence.isEmptyByMishap(/* wasHindered= */ false, /* ranItsDuration= */ false)) {
      try (OutputFile output = OutputFile.open(file)) {
        output
            .earlierFile(last.pid())
            .ifPresent(earlier -> {
              throw new SetupException(Delivery.leftAsItWas(earlier));
            });
      }
    }
    Stderr.wrote(save());
  }

  private void show(Recording recording, boolean isLive) {
    try {
      if (isLive) {
        Signals.onSuspend(live::suspend);
        live.run(() -> isOver);
      } else {
        plain.run(() -> isOver);
      }
    } catch (IOException | UncheckedIOException | IOError e) {
      outputFailure = e;
    } finally {
      userLeft = !isOver;
      recording.stop();
      Signals.stopOnlyBetweenSuspensions();
    }
  }

  private void printAll() {
    try {
      plain.printAll();
    } catch (IOException e) {
      outputFailure = e;
    }
  }

  /** Returns the exit status. */
  private int explainEnd(RecordingInfo last, RecordingOptions options, boolean endedByItself) {
    Throwable failure = outputFailure;
    if (failure != null && !Stdout.readerHasLeft(failure)) {
      Stderr.say("cannot show the figures: " + failure.getMessage());
      return ExitCode.SOFTWARE;
    }
    if (last.has(Detail.CutShort.class)) {
      return ExitCode.SOFTWARE;
    }
    Duration limit = options.duration();
    if (endedByItself && (limit == null || history.elapsed().compareTo(limit) < 0)) {
      Stderr.say("pid " + last.pid() + " has exited");
    }
    return ExitCode.OK;
  }

  /** Prints the result of each save again, since the messages on the live screen are gone. */
  private void reportSaves() {
    for (CompletableFuture<Path> save : live.saves()) {
      try {
        Stderr.wrote(save.join());
      } catch (CompletionException e) {
        Stderr.say(LiveView.explain(requireNonNullElse(e.getCause(), e)));
      }
    }
  }

  private Path save() {
    Profile collected =
        history
            .collected()
            .orElseThrow(() -> new SetupException("there are no samples to save yet; try again"));
    try (OutputFile output = OutputFile.open(file)) {
      return output.write(collected, viewOptions, writer);
    }
  }
}
