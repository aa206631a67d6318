package dev.jfathom.recorder.threads;

import dev.jfathom.linux.bpf.ThreadScan;
import org.jspecify.annotations.Nullable;

/** Reads all threads' clocks in one {@link ThreadScan}, when that costs less than their files. */
public final class ScannedClocks implements ThreadClocks, AutoCloseable {
  /** Reading one thread's file takes about as long as scanning this many threads. */
  private static final int SCANNED_PER_FILE = 10;

  private final ThreadClocks files;
  private final ThreadScan scan;
  private boolean hasTried;
  private boolean isScanned;

  /** Takes ownership of the scan, and closes it. */
  public ScannedClocks(ThreadClocks files, ThreadScan scan) {
    this.files = files;
    this.scan = scan;
  }

  @Override
  public void beginPoll(int active, int all) {
    hasTried = false;
    isScanned = false;
    if (all > 0 && active * SCANNED_PER_FILE >= all) {
      scan();
    }
  }

  /** The scan of the present poll, which is made now if there was none. Null if it has failed. */
  public @Nullable ThreadScan scan() {
    if (!hasTried) {
      hasTried = true;
      isScanned = scan.read();
    }
    return isScanned ? scan : null;
  }

  @Override
  public int[] list() {
    return files.list();
  }

  @Override
  public int count() {
    return isScanned ? scan.count() : files.count();
  }

  @Override
  public long processNanos() {
    return files.processNanos();
  }

  /** A scan ends early if a thread exits under it, so a thread that it lacks may still exist. */
  @Override
  public boolean read(PolledThread thread) {
    int record = isScanned ? scan.find(thread.tid) : ThreadScan.ABSENT;
    if (record == ThreadScan.ABSENT) {
      return files.read(thread);
    }
    long cpuNanos = scan.cpuNanos(record);
    long queuedNanos = scan.queuedNanos(record);
    long runs = scan.runs(record);
    thread.advance(cpuNanos, queuedNanos, runs);
    thread.task.setClocks(cpuNanos, queuedNanos, runs);
    return true;
  }

  @Override
  public boolean exists(PolledThread thread) {
    return files.exists(thread);
  }

  @Override
  public void close() {
    scan.close();
  }
}
