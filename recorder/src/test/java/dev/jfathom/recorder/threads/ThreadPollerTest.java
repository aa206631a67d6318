package dev.jfathom.recorder.threads;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The poller on a process whose threads and clocks the test makes up. */
class ThreadPollerTest implements ThreadClocks, ThreadPoller.Listener<PolledThread> {
  private static final long SECOND = 1_000_000_000;
  private static final long DORMANT_NANOS = 60 * SECOND;
  private static final int MANY = 4 * ThreadPoller.FEW_THREADS;

  private final Map<Integer, Long> cpuNanos = new TreeMap<>();
  private final List<Integer> changed = new ArrayList<>();
  private final List<Integer> exited = new ArrayList<>();
  private final ThreadPoller<PolledThread> poller =
      new ThreadPoller<>(this, 0, DORMANT_NANOS, this);
  private long now = 100 * SECOND;
  private int reads;
  private int unlisted;

  @Test
  void reportsTheThreadsThatHaveRunNewestFirst() {
    start(3);
    assertThat(changed).containsExactly(3, 2, 1);

    run(1);
    run(3);
    poll();
    assertThat(changed).containsExactly(3, 1);
    poll();
    assertThat(changed).isEmpty();
  }

  @Test
  void noticesAThreadThatReplacesAnother() {
    start(2);
    cpuNanos.remove(2);
    run(7);
    poll();

    assertThat(exited).containsExactly(2);
    assertThat(changed).containsExactly(7);
  }

  @Test
  void keepsAThreadThatAListHasSkipped() {
    start(2);
    unlisted = 2;
    run(3);
    poll();

    assertThat(exited).isEmpty();
    assertThat(poller.threads()).hasSize(3);
  }

  @Test
  void anUnsettledThreadIsReportedWithoutRunning() {
    start(2);
    poller.thread(2).setUnsettled(true);
    poll();

    assertThat(changed).containsExactly(2);
  }

  @Test
  void dormantThreadsAreReadOnlyForUnexplainedCpuTime() {
    start(MANY);
    poll();
    poll();
    assertThat(reads).isLessThan(MANY / 16);

    run(MANY - 1);
    poll();
    assertThat(changed).containsExactly(MANY - 1);

    run(MANY - 1);
    poll();
    assertThat(changed).containsExactly(MANY - 1);
    assertThat(reads).as("now that it is active").isLessThan(MANY / 16);
  }

  @Test
  void aPollCanBeMadeInParts() {
    start(5);
    changed.clear();
    List.of(1, 2, 3, 4, 5).forEach(this::run);

    assertThat(poller.pollPart(now, 3)).isFalse();
    assertThat(changed).containsExactly(5, 4, 3);
    assertThat(poller.pollPart(now, 3)).isTrue();
    assertThat(changed).containsExactly(5, 4, 3, 2, 1);
  }

  private void start(int threads) {
    IntStream.rangeClosed(1, threads).forEach(this::run);
    poll();
  }

  private void run(int tid) {
    cpuNanos.merge(tid, 1000L, Long::sum);
  }

  private void poll() {
    changed.clear();
    reads = 0;
    now += SECOND;
    poller.poll(now);
  }

  @Override
  public int[] list() {
    return cpuNanos.keySet().stream().mapToInt(tid -> tid).filter(tid -> tid != unlisted).toArray();
  }

  @Override
  public int count() {
    return cpuNanos.size();
  }

  @Override
  public long processNanos() {
    return cpuNanos.values().stream().mapToLong(nanos -> nanos).sum();
  }

  @Override
  public boolean read(PolledThread thread) {
    reads++;
    if (exists(thread)) {
      thread.advance(cpuNanos.get(thread.tid), 0, cpuNanos.get(thread.tid));
    }
    return exists(thread);
  }

  @Override
  public boolean exists(PolledThread thread) {
    return cpuNanos.containsKey(thread.tid);
  }

  @Override
  public PolledThread newThread(int tid) {
    return new PolledThread(1, tid);
  }

  @Override
  public void changed(PolledThread thread) {
    changed.add(thread.tid);
  }

  @Override
  public void exited(PolledThread thread) {
    exited.add(thread.tid);
  }
}
