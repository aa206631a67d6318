package dev.jfathom.recorder.support;

import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.walk.StackSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps what a source hands over. */
public class TallyingSink implements SampleSink {
  public record Taken(
      int pid,
      int tid,
      long time,
      long batchTime,
      List<Long> registers,
      long topOfStack,
      long stackSize,
      List<Long> kernelChain) {}

  public final List<Taken> samples = new ArrayList<>();
  public final List<String> events = new ArrayList<>();
  private long batchTime;

  public List<Taken> samplesOf(int tid) {
    return samples.stream().filter(taken -> taken.tid() == tid).toList();
  }

  @Override
  public void batchStarted() {
    batchTime = System.nanoTime();
  }

  @Override
  public void sample(Sample sample) {
    StackSnapshot snapshot = sample.snapshot();
    samples.add(
        new Taken(
            snapshot.pid(),
            snapshot.tid(),
            snapshot.timeNanos(),
            batchTime,
            IntStream.rangeClosed(0, 16).mapToObj(snapshot.registers()::get).toList(),
            snapshot.word(snapshot.registers().sp()),
            snapshot.stackLength(),
            IntStream.range(0, sample.kernelDepth())
                .mapToObj(i -> sample.kernelChain()[i])
                .toList()));
  }

  @Override
  public void codeMapped(int pid, Mapping code) {
    events.add(pid + " mapped " + code.path());
  }

  @Override
  public void execed(int pid) {
    events.add(pid + " execed");
  }

  @Override
  public void threadNamed(int pid, int tid, String comm, long timeNanos) {
    events.add(pid + "/" + tid + " named " + comm);
  }

  @Override
  public void threadStarted(int pid, int tid, int parentTid) {
    events.add(pid + "/" + tid + " started by " + parentTid);
  }

  @Override
  public void threadExited(int pid, int tid, long timeNanos) {
    events.add(pid + "/" + tid + " exited");
  }
}
