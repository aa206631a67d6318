package dev.jfathom.cli.output;

import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.OutputFile;
import dev.jfathom.formats.jfr.write.JfrWriter;

/**
 * A JFR copy of a recording whose formats can be written only at the end. It is stored in an
 * output's partial file, so a kill or a failed write leaves something that {@code convert} can
 * read.
 */
final class Backup {
  private final OutputFile file;
  private final JfrWriter writer = new JfrWriter();
  private boolean failed;

  Backup(OutputFile file) {
    this.file = file;
  }

  boolean isIn(OutputFile other) {
    return file.equals(other);
  }

  /** Whether it has every slice so far. */
  boolean isComplete() {
    return !failed;
  }

  /** The free space that it needs to go on, which is as much as it takes already. */
  long neededBytes() {
    return file.keptParts().map(path -> path.toFile().length()).orElse(0L);
  }

  /** A failure ends only the backup, not the recording, since the slices are also kept. */
  void append(Profile slice) {
    if (failed) {
      return;
    }
    try {
      // Leave disk space for the final profile, and for the target.
      if (file.leavesRoom()) {
        file.append(slice, ViewOptions.DEFAULT, writer);
        failed = file.keptParts().isEmpty();
      } else {
        giveUp("the disk is nearly full");
      }
    } catch (RuntimeException | Error failure) {
      giveUp(Outputs.describe(failure));
    }
  }

  /** Closes the backup without deleting it, and tells the user where it is. */
  void keep() {
    file.close();
    String part = failed ? "the start of the recording" : "the recording";
    file.keptParts()
        .ifPresent(path -> Stderr.say(part + " is in " + path + "; jfathom convert reads it"));
  }

  void discard() {
    file.discard();
  }

  void close() {
    file.close();
  }

  private void giveUp(String cause) {
    failed = true;
    Stderr.say("later samples are kept only in memory until the end: " + cause);
  }
}
