package dev.jfathom.linux.proc;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a pid still belongs to the same process. It keeps a file in /proc open, which stays
 * tied to that process through every exec and as a zombie, even if the pid is reused. The
 * descriptor is released once the process is found reaped, or on close. Thread-safe.
 */
public final class PidWatch implements AutoCloseable {
  private final int pid;
  private @Nullable RandomAccessFile file;
  private boolean closed;

  public PidWatch(int pid) {
    this.pid = pid;
    isReaped();
  }

  /** Whether the process has been reaped, or this has been closed. Allocates nothing until then. */
  public synchronized boolean isReaped() {
    if (closed) {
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
    return closed;
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
