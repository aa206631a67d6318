package dev.jfathom.process.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.sun.management.ThreadMXBean;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.process.testing.Committed;
import dev.jfathom.process.testing.Rig;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for every fixture, whatever is done to it. The timeout only catches a hang. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Execution(ExecutionMode.CONCURRENT)
class WalkPropertiesTest {
  private static final long SEED = Long.getLong("fixtures.seed", 1);
  private static final int EFFORT = Integer.getInteger("fixtures.effort", 1);
  private static final int MAX_READS = 100_000;
  private static final long MAX_ALLOCATION = 32 << 20;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @ParameterizedTest
  @MethodSource(Committed.FIXTURES)
  void aCutStackGivesThePrefixOfTheTrueOne(Fixture fixture) {
    NamedStack full = Rig.opened(fixture, true).walk(fixture.snapshot());
    boolean hasSavedData = fixture.snapshot().saved().size() > 0;
    for (boolean fullStack : new boolean[] {true, false}) {
      Rig rig = Rig.opened(fixture, fullStack);
      NamedStack whole = rig.walk(fixture.snapshot());
      int step = Long.BYTES * Math.max(1, fixture.stackLength() >> 14);
      for (int length = 0; length < fixture.stackLength(); length += step) {
        NamedStack cut = rig.walk(fixture.cutTo(length).snapshot());
        int depth = Math.min(cut.frames().size(), full.frames().size());
        boolean isPrefix = cut.frames().equals(full.frames().subList(0, depth));
        // A top stub's frame and a continuation's entry may also be said to have no caller.
        boolean mayBeVague = depth == 1 || hasSavedData;
        boolean isHonest =
            cut.equals(whole)
                || cut.stopReason() == StopReason.COPY_EXHAUSTED
                || (mayBeVague && cut.stopReason() == StopReason.NO_CALLER);
        if (!isPrefix || !isHonest) {
          fail("%s cut to %d bytes gives%n%s", fixture, length, cut.text());
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Committed.FIXTURES)
  void aDamagedSampleIsWalkedWithinBoundsAndSpoilsNoCache(Fixture fixture) {
    Rig rig = Rig.opened(fixture, true);
    NamedStack truth = rig.walk(fixture.snapshot());

    forSeeds(fixture, 300, seed -> walkWithinBounds(rig, new Faults(seed).damaged(fixture)));

    assertThat(rig.walk(fixture.snapshot())).isEqualTo(truth);
  }

  @ParameterizedTest
  @MethodSource(Committed.COMPLETE)
  void aWalkThatReusesTheLastGivesWhatAFreshOneGives(Fixture fixture) {
    Rig rig = Rig.opened(fixture, true);
    forSeeds(
        fixture,
        40,
        seed -> {
          StackSnapshot changed = fixture.snapshot().copy();
          Random random = new Random(seed);
          changed.stackBytes()[random.nextInt(changed.stackLength())] ^=
              (byte) (1 << random.nextInt(8));
          rig.walk(fixture.snapshot());
          NamedStack reusing = rig.walk(changed);
          rig.unwinding.targetAdvanced();
          assertThat(reusing).isEqualTo(rig.walk(changed));
        });
  }

  @ParameterizedTest
  @MethodSource(Committed.FIXTURES)
  void aNewTableOfFramesGivesTheSameStack(Fixture fixture) {
    Rig rig = Rig.opened(fixture, true);
    NamedStack truth = rig.walk(fixture.snapshot());

    rig.renewFrames();

    assertThat(rig.walk(fixture.snapshot())).isEqualTo(truth);
  }

  @ParameterizedTest
  @MethodSource(Committed.FIXTURES)
  void damagedMemoryIsWalkedWithinBounds(Fixture fixture) {
    forSeeds(
        fixture,
        6,
        seed -> {
          Rig rig = Rig.opened(fixture, true);
          rig.tamper(new Faults(seed)::flipping);
          walkWithinBounds(rig, fixture.snapshot());
        });
  }

  @ParameterizedTest
  @MethodSource(Committed.FIXTURES)
  void aVmWithDamagedTablesIsRefusedOrWalkedWithinBounds(Fixture fixture) {
    forSeeds(
        fixture,
        2,
        seed -> {
          Rig rig = new Rig(fixture, true);
          rig.tamper(new Faults(seed)::flipping);
          try {
            rig.unwinding.openRuntime();
          } catch (SetupException refusal) {
            assertThat(refusal).hasMessageMatching("unsupported JVM.*|the JVM's tables cannot .*");
          }
          walkWithinBounds(rig, fixture.snapshot());
        });
  }

  @ParameterizedTest
  @MethodSource(Committed.FIXTURES)
  void failingReadsNeverGiveAnotherCompleteStack(Fixture fixture) {
    Rig intact = Rig.opened(fixture, true);
    intact.singleReads = 0;
    NamedStack truth = intact.walk(fixture.snapshot());
    long[] lines = Rig.linesWalked(fixture);
    if (lines.length == 0) {
      return; // Native code with unwind tables is walked with no read.
    }

    forSeeds(
        fixture,
        12,
        seed -> {
          Random random = new Random(seed);
          Rig rig = Rig.opened(fixture, true);
          rig.tamper(memory ->
              random.nextInt(3) == 0
                  ? Faults.exitingAfter(random.nextInt(intact.singleReads), memory)
                  : Faults.without(lines[random.nextInt(lines.length)], memory));
          // The second walk uses what the first has cached.
          for (int walk = 0; walk < 2; walk++) {
            NamedStack stack = walkWithinBounds(rig, fixture.snapshot());
            if (stack.isComplete()) {
              assertThat(stack.frames()).isIn(truth.frames(), withTopMethodMarked(truth.frames()));
            }
          }
        });
  }

  /** What is left when the tables or the code of the innermost compiled method are unreadable. */
  private static List<Frame> withTopMethodMarked(List<Frame> stack) {
    int first = (int) stack.stream().takeWhile(frame -> !frame.isManaged()).count();
    int host =
        first + (int) stack.stream().skip(first).takeWhile(InlinedCode::isPartOfCaller).count();
    if (host == stack.size()) {
      return stack;
    }
    List<Frame> marked = new ArrayList<>(stack.subList(0, first));
    marked.removeIf(InlinedCode::is);
    marked.add(InlinedCode.UNNAMED);
    marked.add(stack.get(host).at(0, -1));
    marked.addAll(stack.subList(host + 1, stack.size()));
    return marked;
  }

  @ParameterizedTest
  @MethodSource(Committed.COMPLETE)
  void aCachedWalkAllocatesNothingAndReadsOneBatchAtMost(Fixture fixture) {
    Rig rig = Rig.opened(fixture, true);
    StackSnapshot snapshot = fixture.snapshot();
    NamedStack truth = rig.walk(snapshot);

    // Our own JVM allocates on this thread now and then, as when it links a call.
    long leastAllocated = Long.MAX_VALUE;
    for (int round = 0; round < 10; round++) {
      rig.singleReads = 0;
      rig.batchedReads = 0;
      long before = THREADS.getCurrentThreadAllocatedBytes();
      rig.unwinding.targetAdvanced();
      rig.unwinding.walk(snapshot);
      rig.unwinding.walk(snapshot);
      leastAllocated = Math.min(leastAllocated, THREADS.getCurrentThreadAllocatedBytes() - before);
      assertThat(rig.singleReads).as("single reads").isZero();
      assertThat(rig.batchedReads).as("batched reads").isLessThanOrEqualTo(1);
    }

    assertThat(leastAllocated).as("bytes allocated").isZero();
    assertThat(rig.walk(snapshot)).isEqualTo(truth);
  }

  private static NamedStack walkWithinBounds(Rig rig, StackSnapshot snapshot) {
    rig.singleReads = 0;
    rig.batchedReads = 0;
    long before = THREADS.getCurrentThreadAllocatedBytes();
    NamedStack stack = rig.walk(snapshot);
    assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
        .as("bytes allocated")
        .isLessThan(MAX_ALLOCATION);
    assertThat(rig.singleReads + rig.batchedReads).as("reads").isLessThan(MAX_READS);
    return stack;
  }

  private static void forSeeds(Fixture fixture, int count, LongConsumer check) {
    Random seeds = new Random(Objects.hash(SEED, fixture.name(), fixture.snapshot().stackStart()));
    for (int trial = 0; trial < count * EFFORT; trial++) {
      try {
        check.accept(seeds.nextLong());
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(
            "%s, trial %d of fixtures.seed %d: %s".formatted(fixture, trial, SEED, e), e);
      }
    }
  }
}
