package dev.jfathom.recorder.target;

import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.recorder.RecordingOptions;
import dev.jfathom.recorder.capture.SampleSink;
import java.util.ArrayList;
import java.util.List;

/** Collects samples, without their stacks. */
public final class SampleCollector implements SampleSink, AutoCloseable {
  private final FrameTable frames = new FrameTable();
  private final StackTable stacks = new StackTable();
  private final List<ProfiledThread> threads = new ArrayList<>();
  private final Samples samples = new Samples();
  private int pid;
  private long startNanos;
  private long sampleCount;

  private SampleCollector() {}

  public static SampleCollector attach(int pid, RecordingOptions options) {
    return new SampleCollector();
  }

  public static SampleCollector forLaunch(RecordingOptions options) {
    return new SampleCollector();
  }

  public void begin(int pid, long startNanos) {
    this.pid = pid;
    this.startNanos = startNanos;
  }

  public boolean poll() {
    return false;
  }

  public long sampleCount() {
    return sampleCount;
  }

  public String runtime() {
    return "native";
  }

  public List<String> notes() {
    return List.of();
  }

  public void addUnsampled(String cause, int count) {
    int root = stacks.push(StackTable.EMPTY, frames.intern(Markers.UNSAMPLED));
    int leaf = frames.intern(dev.jfathom.core.frame.Frame.marker(cause));
    samples.add(0, thread(pid, pid), stacks.push(root, leaf), count);
  }

  public Profile finish(RecordingInfo info) {
    return new Profile(info, frames, stacks, threads, samples);
  }

  @Override
  public void batchStarted() {}

  @Override
  public void sample(StackSnapshot snapshot, long[] kernelChain, int kernelDepth) {
    int thread = thread(snapshot.pid(), snapshot.tid());
    samples.add(snapshot.timeNanos() - startNanos, thread, StackTable.EMPTY, 1);
    sampleCount++;
  }

  @Override
  public void codeMapped(int pid, String path) {}

  @Override
  public void execed(int pid) {}

  @Override
  public void threadNamed(int pid, int tid, String comm) {}

  @Override
  public void threadStarted(int pid, int tid, int parentTid) {}

  @Override
  public void threadExited(int pid, int tid) {}

  @Override
  public void close() {}

  private int thread(int pid, int tid) {
    ProfiledThread thread = new ProfiledThread(pid, tid, "");
    if (!threads.contains(thread)) {
      threads.add(thread);
    }
    return threads.indexOf(thread);
  }
}
