package dev.jfathom.cli.flags;

import dev.jfathom.cli.output.Stderr;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Selection;
import dev.jfathom.formats.ProfileReader;
import java.nio.file.Path;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The options that pick a part of a stored profile. */
public final class InputFlags {
  @Option(
      names = {"-e", "--event"},
      paramLabel = "EVENT",
      description = "Keep only this event, such as cpu, wall, alloc or lock.")
  private String event = Selection.ALL.event();

  @Option(
      names = "--from",
      paramLabel = "TIME",
      converter = Durations.SecondsIfBare.class,
      description = "Start this long into the recording, as in 30 (seconds) or 2m.")
  private Duration from = Selection.ALL.from();

  @Option(
      names = "--to",
      paramLabel = "TIME",
      converter = Durations.SecondsIfBare.class,
      description = "End this long into the recording.")
  private Duration to = Selection.ALL.to();

  /**
   * What the options ask for.
   *
   * @throws SetupException if they contradict each other
   */
  public Selection selection() {
    return new Selection(event, from, to);
  }

  /** Reads that part of a file, and warns on stderr if the file is cut short. */
  public Profile read(Path file) {
    return ProfileReader.read(file, selection(), warning -> Stderr.say(file + ": " + warning));
  }
}
