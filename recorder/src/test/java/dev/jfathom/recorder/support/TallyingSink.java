package dev.jfathom.recorder.support;

import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.recorder.capture.SampleSink;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps what an engine hands over. */
public class TallyingSink implements SampleSink {
  public record Sample(
      int pid,
      int tid,
      long time,
      long batchTime,
      List<Long> registers,
      long topOfStack,
      long stackSize,
      List<Long> kernelChain) {}

  public final List<Sample> samples = new ArrayList<>();
  public final List<String> news = new ArrayList<>();
  private long batchTime;

  public List<Sample> samplesOf(int tid) {
    return samples.stream().filter(sample -> sample.tid() == tid).toList();
  }

  @Override
  public void batchStarted() {
    batchTime = System.nanoTime();
  }

  @Override
  public void sample(StackSnapshot snapshot, long[] kernelChain, int kernelDepth) {
    samples.add(
        new Sample(
            snapshot.pid(),
            snapshot.tid(),
            snapshot.timeNanos(),
            batchTime,
            IntStream.rangeClosed(0, 16).mapToObj(snapshot.registers()::get).toList(),
            snapshot.word(snapshot.registers().sp()),
            snapshot.stackLength(),
            IntStream.range(0, kernelDepth).mapToObj(i -> kernelChain[i]).toList()));
  }

  @Override
  public void codeMapped(int pid, Mapping code) {
    news.add(pid + " mapped " + code.path());
  }

  @Override
  public void execed(int pid) {
    news.add(pid + " execed");
  }

  @Override
  public void threadNamed(int pid, int tid, String comm, long timeNanos) {
    news.add(pid + "/" + tid + " named " + comm);
  }

  @Override
  public void threadStarted(int pid, int tid, int parentTid) {
    news.add(pid + "/" + tid + " started by " + parentTid);
  }

  @Override
  public void threadExited(int pid, int tid) {
    news.add(pid + "/" + tid + " exited");
  }
}
