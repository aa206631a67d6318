package dev.jfathom.recorder.perf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.linux.process.CpuClock;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.source.SampleQueue;
import dev.jfathom.recorder.support.Machine;
import dev.jfathom.recorder.support.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the kernel's program copies of a thread that keeps changing both ends of its stack. */
@Timeout(60)
@Tag("external")
class BpfCopiesTest {
  private static final Duration INTERVAL = Duration.ofMillis(10);
  private static final int SAMPLES = 20;

  /** The C library's own part at the top of a stack is smaller than this. */
  private static final int ABOVE_FRAMES = 8 << 10;

  /** How far each end of the stack is behind the register. */
  private record Copy(long nearLag, long farLag, int length, boolean hasHole) {
    boolean isOfOneInstant() {
      return nearLag >= 0 && nearLag <= farLag && farLag <= 1;
    }
  }

  private final Copiers copiers = Copiers.ifAllowed();
  private final SampleQueue queue = new SampleQueue();
  private final List<Copy> copies = new ArrayList<>();

  @BeforeEach
  void checkMachine() {
    Machine.needsTool("gcc");
    Machine.needsBpf();
  }

  @AfterEach
  void closeCopiers() {
    copiers.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 60, 1000, 6000})
  void theWholeStackIsOfOneInstantAndNothingMoreIsCopied(int kilobytes) throws Exception {
    try (Workload target = Workload.start("counting", Integer.toString(kilobytes));
        PerfSource source = attach(target)) {
      copiers.makeRoomFor(target.pid());
      record(source);
    }

    assertThat(copies)
        .allMatch(Copy::isOfOneInstant)
        .allSatisfy(
            copy -> assertThat(copy.length() - (kilobytes << 10)).isBetween(0, ABOVE_FRAMES));
  }

  @Test
  void theRingGrowsForAStackThatItHadNoRoomFor() throws Exception {
    try (Workload target = Workload.start("counting", "6000");
        PerfSource source = attach(target)) {
      record(source);
      assertThat(copies.getFirst().length()).isBetween(200 << 10, 256 << 10);
      while (!copies.getLast().isOfOneInstant()) {
        drain(source);
      }
    }
  }

  @Test
  void pagesThatWereNeverTouchedDoNotEndTheCopy() throws Exception {
    try (Workload target = Workload.start("hollow");
        PerfSource source = attach(target)) {
      record(source);
    }

    assertThat(copies).allMatch(Copy::isOfOneInstant).allMatch(Copy::hasHole);
  }

  @Test
  void aStackOfUnknownExtentIsCopiedAsFarAsItCanBeRead() throws Exception {
    try (Workload target = Workload.start("elsewhere");
        PerfSource source = attach(target)) {
      record(source);
    }

    assertThat(copies)
        .allMatch(Copy::isOfOneInstant)
        .allSatisfy(copy -> assertThat(copy.length()).isBetween(16 << 10, 17 << 10));
  }

  @Test
  void samplesThatFindNoRoomAreCounted() throws Exception {
    try (Workload target = Workload.start("counting", "200");
        PerfSource source = attach(target)) {
      source.start(System.nanoTime());
      // The lock keeps the second thread from reading the ring buffers.
      synchronized (source) {
        long end = CpuClock.nanos(target.pid()) + 60 * source.periodNanos();
        while (CpuClock.nanos(target.pid()) < end) {
          Thread.sleep(10);
        }
      }
      source.stop();
      drain(source);

      assertThat(source.lost()).isGreaterThan(20);
      assertThat(copies).isNotEmpty().hasSizeLessThan(30);
    }
  }

  @Test
  void theFirstSampleEndsASleep() throws Exception {
    try (Workload target = Workload.start("idle");
        PerfSource source = open(target)) {
      source.start(System.nanoTime());
      Thread sleeper = Thread.ofPlatform().daemon().start(() -> source.sleep(Long.MAX_VALUE));
      while (sleeper.getState() != Thread.State.TIMED_WAITING) {
        Thread.sleep(10);
      }

      target.addSpinner();

      sleeper.join();
      while (copies.isEmpty()) {
        drain(source);
      }
    }
  }

  private PerfSource attach(Workload target) throws InterruptedException {
    // The thread has reached its loop once it has used some CPU time.
    while (CpuClock.nanos(target.pid()) < 100_000_000) {
      Thread.sleep(10);
    }
    return open(target);
  }

  private PerfSource open(Workload target) {
    EventSource clock = PerfSource.clockFor(INTERVAL, copiers.forPeriod(INTERVAL.toNanos()));
    PerfSource source = new PerfSource(clock, Budget.available(), queue.newLane(this::keep));
    source.attach(target.pid());
    return source;
  }

  private void record(PerfSource source) throws InterruptedException {
    source.start(System.nanoTime());
    while (copies.size() < SAMPLES) {
      drain(source);
    }
  }

  private void drain(PerfSource source) throws InterruptedException {
    Thread.sleep(1);
    source.beforeDrain();
    queue.drain();
  }

  private void keep(Sample sample) {
    StackSnapshot snapshot = sample.snapshot();
    long count = snapshot.registers().get(X86_64.RAX);
    long sp = snapshot.registers().sp();
    long distance = snapshot.registers().get(X86_64.RBX);
    copies.add(
        new Copy(
            count - snapshot.word(sp),
            count - snapshot.word(sp + distance),
            snapshot.stackLength(),
            (byte) snapshot.word(sp + distance / 2) == StackSnapshot.UNREADABLE));
  }
}
