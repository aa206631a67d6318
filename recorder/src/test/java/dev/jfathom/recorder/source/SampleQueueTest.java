package dev.jfathom.recorder.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.walk.StackSnapshot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SampleQueueTest {
  private static final long BASE = 0x7f12_3456_0000L;
  private static final int STACK = 32 << 10;

  private final SampleQueue queue = new SampleQueue();
  private final Random random = new Random(1);
  private final List<String> delivered = new ArrayList<>();

  private final SampleSink log =
      new SampleSink() {
        @Override
        public void sample(Sample sample) {
          delivered.add(sample.snapshot().timeNanos() + " x" + (int) sample.weight());
        }

        @Override
        public void codeMapped(int pid, Mapping code) {
          delivered.add("mapped");
        }

        @Override
        public void threadExited(int pid, int tid, long timeNanos) {
          delivered.add("exited");
        }
      };

  @Test
  void lanesAreMergedInOrderOfTime() {
    Lane perf = queue.newLane(log);
    Lane suspensions = queue.newLane(log);
    perf.sample(sampleAt(10));
    perf.codeMapped(1, Mapping.UNKNOWN);
    perf.sample(sampleAt(30));
    perf.threadExited(1, 1, 50);
    suspensions.sample(sampleAt(20));
    suspensions.sample(sampleAt(40));

    queue.drain();

    assertThat(delivered).containsExactly("10 x1", "mapped", "20 x1", "30 x1", "40 x1", "exited");
  }

  @Test
  void whatFollowsAClosedBatchWaitsForTheNextDrain() {
    Lane lane = queue.newLane(log);
    lane.sample(sampleAt(1));
    lane.closeBatch();
    lane.sample(sampleAt(2));

    queue.drain();
    assertThat(delivered).containsExactly("1 x1");
    queue.drain();
    assertThat(delivered).containsExactly("1 x1", "2 x1");
  }

  @Test
  void weightsCanFollowTheirSamples() {
    Lane lane = queue.newLane(log);
    LongStream.of(1, 2, 3).forEach(time -> lane.addUnweighed(sampleAt(time)));
    lane.weighNext(7, 1);
    lane.weighRemaining(2);

    queue.drain();

    assertThat(delivered).containsExactly("1 x7", "2 x2", "3 x2");
  }

  @Test
  void aSinkThatFailsCostsOnlyOneRecord() {
    Lane lane =
        queue.newLane(sample -> {
          log.sample(sample);
          if (sample.snapshot().timeNanos() == 1) {
            throw new IllegalStateException();
          }
        });
    lane.sample(sampleAt(1));
    lane.sample(sampleAt(2));

    assertThatIllegalStateException().isThrownBy(queue::drain);
    queue.drain();

    assertThat(delivered).containsExactly("1 x1", "2 x1");
  }

  @Test
  void everyStackComesBackAsItWasThoughFewOfItsBytesChanged() {
    byte[][] threads = {randomBytes(STACK), randomBytes(STACK), randomBytes(STACK)};
    Queue<StackSnapshot> added = new ArrayDeque<>();
    Lane lane = queue.newLane(got -> assertSame(got.snapshot(), added.remove()));
    for (int i = 1; i <= 5000; i++) {
      int tid = random.nextInt(threads.length);
      threads[tid][random.nextInt(STACK)]++;
      int from = somewhere();
      int to = Math.max(from, random.nextBoolean() ? STACK : somewhere());
      Sample sample = sample(tid, threads[tid], from, to);
      added.add(sample.snapshot());
      lane.sample(sample);
      if (i % 1000 == 0) {
        queue.drain();
        assertThat(added).isEmpty();
      }
    }
  }

  @Test
  void stacksThatChangeOnlyAtTheTopTakeLittleRoom() {
    Lane lane = queue.newLane(log);
    byte[] stack = randomBytes(STACK);
    int count = 0;
    for (; !lane.isFull(); count++) {
      stack[48]++;
      lane.sample(sample(1, stack, 40, STACK));
    }

    assertThat((long) count * STACK).isGreaterThan(10 * Lane.MAX_BYTES);
    queue.drain();
    assertThat(lane.isFull()).isFalse();
  }

  @Test
  void aStackLargerThanAChunkKeepsItsSavedData() {
    Sample deep = sample(1, randomBytes(3 * Chunk.USUAL_SIZE), 0, 3 * Chunk.USUAL_SIZE);
    deep.snapshot().saved().restore(randomBytes(1000), 0, 1000);
    deep.setFromSuspension(true);
    List<StackSnapshot> got = new ArrayList<>();
    Lane lane =
        queue.newLane(sample -> {
          assertThat(sample.isFromSuspension()).isTrue();
          got.add(sample.snapshot().copy());
        });
    lane.sample(deep);

    queue.drain();

    assertThat(got).hasSize(1);
    assertSame(got.getFirst(), deep.snapshot());
    assertThat(got.getFirst().saved().bytes()).startsWith(deep.snapshot().saved().bytes());
  }

  /** A random offset in the stack, often at the edge of a block. */
  private int somewhere() {
    return random.nextInt(STACK) & (random.nextBoolean() ? -1024 : -8);
  }

  private byte[] randomBytes(int size) {
    byte[] bytes = new byte[size];
    random.nextBytes(bytes);
    return bytes;
  }

  private static Sample sampleAt(long timeNanos) {
    Sample sample = new Sample();
    sample.snapshot().identify(1, 1, timeNanos);
    return sample;
  }

  private static Sample sample(int tid, byte[] stack, int from, int to) {
    Sample sample = new Sample();
    sample.snapshot().identify(1, tid, 0);
    byte[] copy = sample.snapshot().prepareStack(BASE + from, to - from);
    System.arraycopy(stack, from, copy, 0, to - from);
    return sample;
  }

  private static void assertSame(StackSnapshot got, StackSnapshot expected) {
    assertThat(got.tid()).isEqualTo(expected.tid());
    assertThat(got.stackStart()).isEqualTo(expected.stackStart());
    assertThat(Arrays.copyOf(got.stackBytes(), got.stackLength())).isEqualTo(expected.stackBytes());
  }
}
