package dev.jfathom.recorder.wait;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.linux.bpf.ThreadScan;
import dev.jfathom.recorder.threads.ScannedClocks;

/**
 * Copies a runnable thread without suspending it. The kernel has the registers of a thread that is
 * queued for a CPU, and its stack does not change until it gets one. A thread that is on a CPU gets
 * an extra CPU sample instead, which arrives with the next drain.
 */
record ScannedRuns(ScannedClocks clocks, WaitSource.SampleRequests requests) implements BriefRuns {
  @Override
  public boolean copy(WaitThread thread, boolean isMissed, Registers registers, Runnable copy) {
    ThreadScan scan = clocks.scan();
    int record = scan == null ? ThreadScan.ABSENT : scan.find(thread.tid);
    if (scan == null || record == ThreadScan.ABSENT) {
      return false;
    }
    if (!scan.isQueued(record)) {
      if (isMissed && scan.cpu(record) >= 0) {
        requests.requestSample(thread.tid, scan.cpu(record));
      }
      return false;
    }
    scan.copyRegisters(record, registers);
    copy.run();
    return thread.task.readClocks()
        && thread.task.runs() == scan.runs(record)
        && thread.task.queuedNanos() == scan.queuedNanos(record);
  }
}
