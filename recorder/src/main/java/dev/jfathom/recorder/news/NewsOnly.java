package dev.jfathom.recorder.news;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.recorder.capture.Engine;
import dev.jfathom.recorder.capture.HeldSampleSink;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** For a recording without CPU time: takes no sample, and brings the news from /proc. */
public final class NewsOnly implements Engine {
  /** An exit is told one round late, so that it follows the thread's last samples. */
  private static final long EXIT_ROUND_NANOS = 1_000_000_000;

  private final HeldSampleSink sink;
  private final ProcessNews news;
  private final IntObjectHashMap<IntHashSet> exitsByPid = new IntObjectHashMap<>();

  /** Those that the next round looks for. */
  private final IntObjectHashMap<IntHashSet> threadsByPid = new IntObjectHashMap<>();

  private int pid;
  private boolean launched;
  private long roundNanos = System.nanoTime() - EXIT_ROUND_NANOS;

  /** The pid counts unless {@link #launched} follows. */
  public NewsOnly(int pid, HeldSampleSink sink) {
    this.pid = pid;
    this.sink = sink;
    news = new ProcessNews(sink);
  }

  @Override
  public void launched(int pid) {
    this.pid = pid;
    launched = true;
  }

  /** Not empty, since that would make the profile seem another profiler's. */
  @Override
  public String name() {
    return "none";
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
      news.findChildren(child -> remember(child, child));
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
    // Lets go of ended processes even if no probe has a sample.
    sink.batchStarted();
    // No listing has seen a thread that came and went since the last round.
    sink.forEachSampledThread(this::remember);
    exitsByPid.clear();
    exitsByPid.putAll(threadsByPid);
    for (var process : exitsByPid) {
      process.value.removeAll(IntHashSet.from(new ProcessFiles(process.key).threads()));
    }
    threadsByPid.clear();
    for (int member : news.pids()) {
      remember(member, member);
    }
  }

  private void remember(int process, int tid) {
    if (!threadsByPid.containsKey(process)) {
      threadsByPid.put(process, IntHashSet.from(process));
    }
    threadsByPid.get(process).add(tid);
  }

  @Override
  public void stop() {}

  @Override
  public long lost() {
    return 0;
  }

  @Override
  public int[] descendants() {
    return news.descendantsOf(pid);
  }

  @Override
  public boolean has(BlindSpot blindSpot) {
    return false;
  }

  @Override
  public List<Finding> findings() {
    return List.of();
  }

  @Override
  public void close() {
    news.close();
  }
}
