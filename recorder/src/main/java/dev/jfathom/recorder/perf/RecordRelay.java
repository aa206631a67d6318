package dev.jfathom.recorder.perf;

import com.carrotsearch.hppc.IntHashSet;
import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.core.memory.Mapping;

/** Passes the target's records to a sink, and keeps count of samples and descendants. */
final class RecordRelay implements SampleSink {
  /**
   * Passed as the pid for a launch, where every process that has our perf events belongs to the
   * target.
   */
  static final int EVERY_PROCESS = 0;

  private final SampleSink sink;
  private final int onlyPid;
  private final IntHashSet descendants = new IntHashSet();

  /** The processes that have been told of the latest loss of events. */
  private final IntHashSet warned = new IntHashSet();

  private boolean eventsMissed;
  private long samples;

  RecordRelay(SampleSink sink, int onlyPid) {
    this.sink = sink;
    this.onlyPid = onlyPid;
  }

  long samples() {
    return samples;
  }

  int[] descendants() {
    return descendants.toArray();
  }

  /**
   * Notes a loss of events: each process gets an unknown mapping before its next sample, so that
   * its mappings are read again.
   */
  void eventsMissed() {
    eventsMissed = true;
    warned.clear();
  }

  @Override
  public void sample(Sample sample) {
    int pid = sample.snapshot().pid();
    if (wanted(pid)) {
      if (eventsMissed && warned.add(pid)) {
        sink.codeMapped(pid, Mapping.UNKNOWN);
      }
      samples++;
      sink.sample(sample);
    }
  }

  @Override
  public void codeMapped(int pid, Mapping code) {
    if (wanted(pid)) {
      sink.codeMapped(pid, code);
    }
  }

  @Override
  public void execed(int pid) {
    if (wanted(pid)) {
      sink.execed(pid);
    }
  }

  @Override
  public void threadNamed(int pid, int tid, String comm, long timeNanos) {
    if (wanted(pid)) {
      sink.threadNamed(pid, tid, comm, timeNanos);
    }
  }

  @Override
  public void threadStarted(int pid, int tid, int parentTid) {
    if (wanted(pid)) {
      if (tid == pid) {
        descendants.add(pid);
      }
      sink.threadStarted(pid, tid, parentTid);
    }
  }

  @Override
  public void threadExited(int pid, int tid, long timeNanos) {
    if (wanted(pid)) {
      descendants.remove(tid);
      warned.remove(tid);
      sink.threadExited(pid, tid, timeNanos);
    }
  }

  private boolean wanted(int pid) {
    return onlyPid == EVERY_PROCESS || pid == onlyPid;
  }
}
