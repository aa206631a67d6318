package dev.jfathom.recorder.threads;

import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.Stat;
import dev.jfathom.linux.proc.TaskReader;
import dev.jfathom.linux.process.CpuClock;
import java.util.Optional;

/** What a {@link ThreadPoller} reads of a process. */
public interface ThreadClocks {
  /** Precedes each poll, which will read about this many of all the threads. */
  default void beginPoll(int active, int all) {}

  /** The ids, oldest first. Empty if the process has gone, or we are out of descriptors. */
  int[] list();

  /** The number of threads, which costs less than a list. */
  int count();

  /** The CPU time of the whole process, or {@link CpuClock#GONE}. */
  long processNanos();

  /** Reads a thread's clocks into {@link PolledThread#advance}. False if it has gone. */
  boolean read(PolledThread thread);

  boolean exists(PolledThread thread);

  /** The clocks of a live process, from /proc. */
  static ThreadClocks of(ProcessFiles process) {
    boolean hasSchedstat = TaskReader.isSupported();
    return new ThreadClocks() {
      @Override
      public int[] list() {
        return process.threads();
      }

      @Override
      public int count() {
        return process.threadCount();
      }

      @Override
      public long processNanos() {
        return CpuClock.nanos(process.pid());
      }

      @Override
      public boolean read(PolledThread thread) {
        TaskReader task = thread.task;
        if (hasSchedstat) {
          boolean exists = task.readClocks();
          if (exists) {
            thread.advance(task.cpuNanos(), task.queuedNanos(), task.runs());
          }
          return exists;
        }
        // The file stat counts in steps of 10 ms, so it serves only where there is no better one.
        Optional<Stat> stat = process.stat(thread.tid);
        stat.ifPresent(read -> thread.advance(read.userNanos() + read.systemNanos(), 0, 0));
        return stat.isPresent();
      }

      @Override
      public boolean exists(PolledThread thread) {
        return process.stat(thread.tid).isPresent();
      }
    };
  }
}
