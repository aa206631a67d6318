package dev.jfathom.cli;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ProfileWriter;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.OutputFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The places that a profile will be written to, each known to be writable. */
final class Outputs implements AutoCloseable {
  static final String STDOUT = "/dev/stdout";
  static final String STDERR = "/dev/stderr";

  record Request(String file, ProfileWriter writer) {}

  /** The files that were written, and why the other outputs were not. */
  record Outcome(List<Path> files, List<SetupException> failures) {}

  private record Output(OutputFile file, Request request) {}

  private final List<Output> outputs = new ArrayList<>();

  /** Reserves all of the places, or none. */
  Outputs(List<Request> requests) {
    try {
      for (Request request : requests) {
        outputs.add(new Output(OutputFile.open(request.file()), request));
      }
    } catch (SetupException e) {
      close();
      throw e;
    }
  }

  /** Writes to every place, whichever of them fail. */
  Outcome write(Profile profile, ViewOptions view) {
    List<Path> files = new ArrayList<>();
    List<SetupException> failures = new ArrayList<>();
    for (Output output : outputs) {
      try {
        Path path = output.file().write(profile, view, output.request().writer());
        if (!List.of(STDOUT, STDERR).contains(output.request().file())) {
          files.add(path);
        }
      } catch (SetupException e) {
        failures.add(e);
      }
    }
    return new Outcome(files, failures);
  }

  @Override
  public void close() {
    for (Output output : outputs) {
      try {
        output.file().close();
      } catch (SetupException e) {
        Stderr.say(e);
      }
    }
  }
}
