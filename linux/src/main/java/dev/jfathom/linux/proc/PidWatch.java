package dev.jfathom.linux.proc;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a pid still means the process that it meant at first. An open file in /proc belongs
 * to one process, through every exec and as a zombie, whoever gets its number afterwards. It takes
 * a descriptor until it is cut or closed. Thread-safe.
 */
public final class PidWatch implements AutoCloseable {
  private final int pid;
  private @Nullable RandomAccessFile file;
  private boolean cut;

  public PidWatch(int pid) {
    this.pid = pid;
    isReaped();
  }

  /** Whether the process has been reaped, or this has been closed. Allocates nothing until then. */
  public synchronized boolean isReaped() {
    if (cut) {
      return true;
    }
    try {
      file = file == null ? new RandomAccessFile("/proc/" + pid + "/comm", "r") : file;
      file.seek(0);
      file.read();
    } catch (IOException e) {
      // A file that does not open may only mean that we are out of descriptors.
      if (file != null || new ProcessFiles(pid).threadCount() == 0) {
        close();
      }
    }
    return cut;
  }

  @Override
  public synchronized void close() {
    cut = true;
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
