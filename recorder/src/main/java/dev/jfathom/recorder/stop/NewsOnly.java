package dev.jfathom.recorder.stop;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.recorder.capture.Engine;
import dev.jfathom.recorder.capture.SampleSink;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** For a recording without CPU time: takes no sample, and brings the news from /proc. */
public final class NewsOnly implements Engine {
  /** An exit is told one round late, so that it follows the thread's last samples. */
  private static final long EXIT_ROUND_NANOS = 1_000_000_000;

  private final SampleSink sink;
  private final ProcessNews news;
  private final IntObjectHashMap<IntHashSet> threadsByPid = new IntObjectHashMap<>();
  private final IntObjectHashMap<IntHashSet> exitsByPid = new IntObjectHashMap<>();
  private int pid;
  private boolean launched;
  private long roundNanos = System.nanoTime() - EXIT_ROUND_NANOS;

  /** The pid counts unless {@link #launched} follows. */
  public NewsOnly(int pid, SampleSink sink) {
    this.pid = pid;
    this.sink = sink;
    news = new ProcessNews(sink);
  }

  @Override
  public void launched(int pid) {
    this.pid = pid;
    launched = true;
  }

  @Override
  public String name() {
    return "";
  }

  @Override
  public long periodNanos() {
    return Long.MAX_VALUE;
  }

  @Override
  public void start() {
    news.follow(pid);
  }

  @Override
  public void await(long nanos) {
    LockSupport.parkNanos(nanos);
  }

  @Override
  public void drain() {
    if (launched) {
      news.findChildren(_ -> {});
    }
    news.reportCode();
    if (System.nanoTime() - roundNanos >= EXIT_ROUND_NANOS) {
      roundNanos = System.nanoTime();
      reportExits();
    }
  }

  private void reportExits() {
    for (var process : exitsByPid) {
      for (int tid : process.value.toArray()) {
        sink.threadExited(process.key, tid);
      }
    }
    exitsByPid.clear();
    exitsByPid.putAll(threadsByPid);
    threadsByPid.clear();
    for (int member : news.pids()) {
      IntHashSet threads = IntHashSet.from(new ProcessFiles(member).threads());
      threadsByPid.put(member, threads);
      exitsByPid.getOrDefault(member, new IntHashSet()).removeAll(threads);
    }
  }

  @Override
  public void stop() {}

  @Override
  public long lost() {
    return 0;
  }

  @Override
  public int[] descendants() {
    return Arrays.stream(news.pids()).filter(member -> member != pid).toArray();
  }

  @Override
  public boolean has(BlindSpot blindSpot) {
    return false;
  }

  @Override
  public List<String> notes() {
    return List.of();
  }

  @Override
  public void close() {}
}
