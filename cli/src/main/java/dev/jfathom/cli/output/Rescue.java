package dev.jfathom.cli.output;

import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.OutputFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The last resort when the outputs have failed: saves the samples in the temporary folder. */
final class Rescue {
  /**
   * The most files that are saved, since a loop whose outputs keep failing must not fill the
   * temporary folder as well.
   */
  private static final int MAX_FILES = 3;

  /**
   * The formats to try, in order. Collapsed stacks are the fallback in case the JFR writer itself
   * fails.
   */
  private static final List<String> FORMATS = List.of("jfr", "collapsed");

  private final Path folder;
  private int files;

  Rescue(Path folder) {
    this.folder = folder;
  }

  static Path temporaryFolder() {
    return Path.of(
        Objects.requireNonNullElse(System.getenv("TMPDIR"), System.getProperty("java.io.tmpdir")));
  }

  Path folder() {
    return folder;
  }

  void save(Profile profile) {
    if (files >= MAX_FILES) {
      return;
    }
    String problem = "";
    for (String format : FORMATS) {
      try {
        Path file = write(profile, format);
        files++;
        Stderr.say("the samples that could not be written are in " + file);
        return;
      } catch (IOException | RuntimeException | Error failure) {
        problem = Outputs.describe(failure);
      }
    }
    Stderr.say("cannot save the samples in " + folder + " either: " + problem);
  }

  private Path write(Profile profile, String format) throws IOException {
    Path file = Files.createTempFile(folder, "jfathom-", "." + format);
    try (OutputStream out = Files.newOutputStream(file)) {
      OutputFormat.named(format).write(profile, ViewOptions.DEFAULT, out);
      return file;
    } catch (IOException | RuntimeException | Error failure) {
      Files.delete(file);
      throw failure;
    }
  }
}
