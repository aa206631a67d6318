package dev.jfathom.cli.output;

import static java.util.function.Predicate.not;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfileBuilder;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.view.ProfileWriter;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.OutputFile;
import dev.jfathom.formats.collapsed.CollapsedWriter;
import dev.jfathom.formats.jfr.write.JfrWriter;
import dev.jfathom.recorder.Caller;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The destinations of one profile, each checked to be writable. One that fails is reported at once,
 * and does not stop the others.
 */
public final class Outputs implements AutoCloseable {
  public static final String STDOUT = "/dev/stdout";
  public static final String STDERR = "/dev/stderr";

  public record Request(String file, ProfileWriter writer) {
    /** Whether slices are written as they come. The other formats need the whole profile. */
    boolean takesSlices() {
      return writer instanceof JfrWriter;
    }

    public boolean isStandardStream() {
      return file.equals(STDOUT) || file.equals(STDERR);
    }

    /** Whether it is an open descriptor whose reader has closed it, which is final. */
    boolean hasLostItsReader() {
      int descriptor = OutputFile.descriptorOf(file);
      return descriptor >= 0 && Caller.hasStoppedReading(descriptor);
    }
  }

  private record Output(OutputFile file, Request request) {}

  /** The outputs that have not failed. A signal handler may close them from another thread. */
  private final List<Output> outputs = new CopyOnWriteArrayList<>();

  private final ViewOptions view;

  /**
   * Saves the samples if the outputs fail. Null when converting, since only a live recording has
   * samples that exist nowhere else.
   */
  private @Nullable Rescue rescue;

  private volatile @Nullable Backup backup;
  private @Nullable ProfileBuilder whole;

  /** Has the older rows of {@link #whole}. Null when converting, which reads all rows at once. */
  private @Nullable Spool spool;

  private boolean failed;

  /**
   * Whether an output that the user still wants has failed. A pipe closed by its reader is not one.
   */
  private boolean owesSamples;

  private Outputs(ViewOptions view) {
    this.view = view;
  }

  /** The path for an output name, where "-" means stdout. */
  public static String place(String name) {
    return name.equals("-") ? STDOUT : name;
  }

  /** Opens all of the destinations. If one fails, closes the others and throws. */
  public static Outputs open(List<Request> requests, ViewOptions view) {
    Outputs opened = new Outputs(view);
    try {
      requests.forEach(request -> opened.add(OutputFile.open(request.file()), request));
    } catch (SetupException e) {
      opened.close();
      throw e;
    }
    return opened;
  }

  /**
   * Opens the destinations for a later period of a loop. Those that fail are reported and skipped.
   */
  static Outputs openLater(List<Request> requests, ViewOptions view, RecordingInfo period) {
    Outputs opened = new Outputs(view);
    for (Request request : requests) {
      try {
        opened.add(OutputFile.openLater(request.file(), period), request);
      } catch (RuntimeException | Error e) {
        opened.report(request, e);
      }
    }
    return opened;
  }

  /**
   * Protects the samples from a kill or a failed output: sets the rescue, and starts a JFR backup
   * if there are file outputs and none of them is JFR.
   */
  Outputs safeguarded(Rescue lastResort) {
    rescue = lastResort;
    List<Output> files = outputs.stream().filter(output -> output.file().hasPartialFile()).toList();
    if (!files.isEmpty() && files.stream().noneMatch(output -> output.request().takesSlices())) {
      backup = new Backup(files.getFirst().file());
    }
    // An output's disk is preferred, since the temporary folder is often a tmpfs, which is memory.
    spool =
        new Spool(
            files.stream()
                .flatMap(output -> output.file().folder().stream())
                .findFirst()
                .orElse(lastResort.folder()));
    return this;
  }

  /** Whether slices reach a disk or a stream before the end. */
  boolean wantsSlices() {
    return backup != null || !outputsThat(Request::takesSlices).isEmpty();
  }

  /** Appends the next slice, which may be the whole profile, and takes ownership of it. */
  public void append(Profile slice) {
    for (Output output : outputsThat(Request::takesSlices)) {
      attempt(output, () -> output.file().append(slice, view, output.request().writer()));
    }
    if (backup != null) {
      backup.append(slice);
    }
    if (outputsThat(not(Request::takesSlices)).isEmpty() && isStored()) {
      dropWhole();
      return;
    }
    try {
      if (whole == null) {
        whole = ProfileBuilder.takeOver(slice);
      } else {
        whole.append(slice);
      }
      if (spool != null) {
        whole.moveRowsTo(spool);
        spool.settle(backup == null ? 0 : backup.neededBytes());
      }
    } catch (RuntimeException | Error e) {
      outputsThat(not(Request::takesSlices)).forEach(output -> giveUp(output, e));
      rescueUnlessStored(whole == null ? slice : whole.build());
      dropWhole();
    }
  }

  /** Drops the outputs that would replace a file, and returns those files. */
  List<Path> spareEarlierFiles(int pid) {
    List<Path> spared = new ArrayList<>();
    for (Output output : outputs) {
      output
          .file()
          .earlierFile(pid)
          .ifPresent(file -> {
            spared.add(file);
            outputs.remove(output);
            reportFailureOf(output.file()::discard);
          });
    }
    return spared;
  }

  /** Writes what is left, and then prints the closing summary and the files' names to stderr. */
  public void finishWithSummary(Supplier<String> summary) {
    List<Path> files = finish();
    reportFailureOf(() -> Stderr.print(summary.get()));
    files.forEach(Stderr::wrote);
  }

  /** Writes what is left, and returns the files that are now in place. */
  List<Path> finish() {
    Profile profile = whole == null ? null : whole.build();
    List<Path> files = new ArrayList<>();
    for (Output output : outputs) {
      attempt(
          output,
          () -> {
            Path path = finish(output, profile);
            if (!output.request().isStandardStream()) {
              files.add(path);
            }
          });
    }
    if (backup != null) {
      reportFailureOf(owesSamples ? backup::keep : backup::discard);
    }
    if (profile != null) {
      rescueUnlessStored(profile);
      if (profile.series().size() > 1
          && outputs.stream().anyMatch(o -> o.request().writer() instanceof CollapsedWriter)) {
        Stderr.say(
            "collapsed stacks can contain only one event, here %s; to get another, record to a JFR file and use convert -e"
                .formatted(profile.event().name()));
      }
    }
    dropWhole();
    return files;
  }

  public boolean anyFailed() {
    return failed;
  }

  /** Whether further slices would go nowhere. */
  boolean allFailed() {
    return outputs.isEmpty() && !isStored();
  }

  @Override
  public void close() {
    outputs.forEach(output -> reportFailureOf(output.file()::close));
    Backup current = backup;
    if (current != null) {
      reportFailureOf(current::close);
    }
  }

  /**
   * Describes a failure in one line: its message if the user can fix it, or else the exception and
   * its top frame, for a bug report.
   */
  static String describe(Throwable failure) {
    if (failure instanceof SetupException) {
      return String.valueOf(failure.getMessage());
    }
    StackTraceElement[] stack = failure.getStackTrace();
    return failure + (stack.length == 0 ? "" : ", at " + stack[0]);
  }

  private Path finish(Output output, @Nullable Profile profile) {
    if (profile == null || output.request().takesSlices()) {
      return output.file().finish();
    }
    return holdsBackup(output)
        ? output.file().writeBesideParts(profile, view, output.request().writer())
        : output.file().write(profile, view, output.request().writer());
  }

  private void add(OutputFile file, Request request) {
    outputs.add(new Output(file, request));
    file.rescued()
        .ifPresent(path ->
            Stderr.say("the file of an earlier, interrupted recording was moved to " + path));
  }

  /** Whether all slices so far have been written as JFR. */
  private boolean isStored() {
    return (backup != null && backup.isComplete()) || !outputsThat(Request::takesSlices).isEmpty();
  }

  private void rescueUnlessStored(Profile profile) {
    if (rescue != null && owesSamples && !isStored()) {
      if (spool != null) {
        // The rescued file may need the spool's disk space.
        spool.freeDisk();
      }
      rescue.save(profile);
    }
  }

  private void dropWhole() {
    whole = null;
    if (spool != null) {
      spool.clear();
    }
  }

  private boolean holdsBackup(Output output) {
    return backup != null && backup.isIn(output.file());
  }

  private List<Output> outputsThat(Predicate<Request> test) {
    return outputs.stream().filter(output -> test.test(output.request())).toList();
  }

  private void attempt(Output output, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      giveUp(output, e);
    }
  }

  private void giveUp(Output output, Throwable failure) {
    outputs.remove(output);
    if (!holdsBackup(output)) {
      reportFailureOf(output.file()::close);
    }
    report(output.request(), failure);
  }

  private void report(Request request, Throwable failure) {
    failed = true;
    Throwable cause = failure.getCause();
    owesSamples |= cause == null || !Stdout.readerHasLeft(cause);
    String problem =
        failure instanceof OutOfMemoryError
            ? "the profile does not fit in memory; write JFR, and convert a part"
            : "a failure in jfathom: " + describe(failure);
    Stderr.say(
        failure instanceof SetupException
            ? describe(failure)
            : "cannot write " + request.file() + ": " + problem);
  }

  /** Runs a step whose failure loses no samples, and reports a failure instead of throwing it. */
  private void reportFailureOf(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      failed = true;
      Stderr.say(describe(e));
    }
  }
}
