package dev.jfathom;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.OutputFile;
import dev.jfathom.formats.OutputFormat;
import dev.jfathom.formats.text.FindingWords;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What a {@link Recording} found. Immutable, and can be written any number of times. */
public final class Profile {
  private final dev.jfathom.core.profile.Profile profile;

  Profile(dev.jfathom.core.profile.Profile profile) {
    this.profile = profile;
  }

  /** Returns for how long samples were taken. */
  public Duration duration() {
    return profile.info().duration();
  }

  /** Returns the number of samples; of the first event, if several were recorded. */
  public long sampleCount() {
    return Quality.of(profile).samples();
  }

  /** Returns whole sentences about anything that limits the profile, and what to do about it. */
  public List<String> notes() {
    return FindingWords.notes(profile.info());
  }

  /**
   * Writes a file in the {@link Format} that its extension implies, or else as a summary. An
   * existing file is replaced only by a finished one. In the name, {@code %p} becomes the pid and
   * {@code %t} the time.
   *
   * @return the file that was written
   * @throws JfathomException if it cannot be written
   */
  public Path write(Path file) {
    return JfathomException.from(() -> {
      try (OutputFile output = OutputFile.open(file.toString())) {
        return output.write(profile, ViewOptions.DEFAULT, OutputFormat.forFile(file.toString()));
      }
    });
  }

  /**
   * Writes to a stream, flushes it and leaves it open. Text is UTF-8.
   *
   * @throws IOException if the stream does
   * @throws JfathomException if the format cannot hold so many samples
   */
  public void write(OutputStream out, Format format) throws IOException {
    try {
      OutputFormat.named(format.optionName).write(profile, ViewOptions.DEFAULT, out);
    } catch (SetupException internal) {
      throw new JfathomException(internal);
    }
  }
}
