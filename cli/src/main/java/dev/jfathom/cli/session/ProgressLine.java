package dev.jfathom.cli.session;

import dev.jfathom.cli.output.Stderr;
import dev.jfathom.recorder.Progress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A line that is redrawn each second and wiped at the end. Shown only on a terminal. */
final class ProgressLine implements AutoCloseable {
  private final int pid;
  private final String ofDuration;
  private long secondShown = -1;

  ProgressLine(int pid, @Nullable Duration duration) {
    this.pid = pid;
    ofDuration = duration == null ? "" : " of " + Math.ceilDiv(duration.toMillis(), 1000);
  }

  void show(Progress progress) {
    long second = progress.elapsed().toSeconds();
    if (Stderr.IS_TERMINAL && second != secondShown) {
      secondShown = second;
      String line =
          "Recording "
              + pid
              + ": "
              + second
              + ofDuration
              + " s, "
              + progress.samples()
              + " samples (Ctrl-C stops)";
      Stderr.showStatus(line);
    }
  }

  @Override
  public void close() {
    Stderr.wipeStatus();
  }
}
