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
import dev.jfathom.formats.text.ClosingSummary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The places that one profile will be written to, each known to be writable. One that fails is
 * reported at once, and does not stop the others.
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
  }

  private record Output(OutputFile file, Request request) {}

  /** Those that have not failed. A signal may close them from another thread. */
  private final List<Output> outputs = new CopyOnWriteArrayList<>();

  private final ViewOptions view;
  private @Nullable ProfileBuilder whole;
  private boolean failed;

  private Outputs(ViewOptions view) {
    this.view = view;
  }

  /** The file that a user means by a name, in which a dash is stdout. */
  public static String place(String name) {
    return name.equals("-") ? STDOUT : name;
  }

  /** Reserves all of the places, or none. */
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

  /** Reserves those of the places that can be, for a later period of a loop. */
  static Outputs openLater(List<Request> requests, ViewOptions view, RecordingInfo period) {
    Outputs opened = new Outputs(view);
    for (Request request : requests) {
      try {
        opened.add(OutputFile.openLater(request.file(), period), request);
      } catch (SetupException e) {
        opened.report(e);
      }
    }
    return opened;
  }

  /** Takes over the next slice of the profile, which may be all of it. */
  public void append(Profile slice) {
    write(outputsThat(Request::takesSlices), slice);
    if (outputs.stream().allMatch(output -> output.request().takesSlices())) {
      whole = null;
    } else if (whole == null) {
      whole = ProfileBuilder.takeOver(slice);
    } else {
      keep(whole, slice);
    }
  }

  /** Writes what is left, and then tells on stderr of the profile and of its files. */
  public void finishWithSummary(Profile summed) {
    List<Path> files = finish();
    Stderr.print(ClosingSummary.render(summed));
    files.forEach(Stderr::wrote);
  }

  /** Writes what is left, and returns the files that are now in place. */
  List<Path> finish() {
    if (whole != null) {
      Profile profile = whole.build();
      write(outputsThat(not(Request::takesSlices)), profile);
      whole = null;
      if (profile.series().size() > 1
          && outputs.stream().anyMatch(o -> o.request().writer() instanceof CollapsedWriter)) {
        Stderr.say(
            "collapsed stacks hold one event, here %s; convert -e picks another from a JFR file"
                .formatted(profile.event().name()));
      }
    }
    List<Path> files = new ArrayList<>();
    for (Output output : outputs) {
      attempt(
          output,
          () -> {
            Path path = output.file().finish();
            if (!output.request().isStandardStream()) {
              files.add(path);
            }
          });
    }
    return files;
  }

  public boolean anyFailed() {
    return failed;
  }

  boolean allFailed() {
    return outputs.isEmpty();
  }

  @Override
  public void close() {
    outputs.forEach(Outputs::close);
  }

  private void add(OutputFile file, Request request) {
    outputs.add(new Output(file, request));
    file.rescued()
        .ifPresent(path -> Stderr.say("what an interrupted recording left is now in " + path));
  }

  private void keep(ProfileBuilder builder, Profile slice) {
    try {
      builder.append(slice);
    } catch (OutOfMemoryError e) {
      whole = null;
      outputsThat(not(Request::takesSlices)).forEach(output -> giveUp(output, tooLarge(output)));
    }
  }

  private List<Output> outputsThat(Predicate<Request> test) {
    return outputs.stream().filter(output -> test.test(output.request())).toList();
  }

  private void write(List<Output> some, Profile profile) {
    for (Output output : some) {
      attempt(output, () -> output.file().append(profile, view, output.request().writer()));
    }
  }

  private void attempt(Output output, Runnable step) {
    try {
      step.run();
    } catch (SetupException e) {
      giveUp(output, e);
    } catch (OutOfMemoryError e) {
      giveUp(output, tooLarge(output));
    }
  }

  private static SetupException tooLarge(Output output) {
    return new SetupException(
        "cannot write %s: the profile does not fit in memory; write JFR, and convert a part"
            .formatted(output.request().file()));
  }

  private void giveUp(Output output, SetupException failure) {
    outputs.remove(output);
    close(output);
    report(failure);
  }

  private void report(SetupException failure) {
    failed = true;
    Stderr.say(failure);
  }

  private static void close(Output output) {
    try {
      output.file().close();
    } catch (SetupException e) {
      Stderr.say(e);
    }
  }
}
