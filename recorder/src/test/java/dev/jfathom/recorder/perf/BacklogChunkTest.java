package dev.jfathom.recorder.perf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.walk.StackSnapshot;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BacklogChunkTest {
  private static final long[] NO_CHAIN = {};
  private static final long BASE = 0x7f12_3456_0000L;
  private static final int STACK = 32 << 10;

  private final BacklogChunk chunk = new BacklogChunk();
  private final Random random = new Random(1);

  @Test
  void everyStackComesBackAsItWasThoughFewOfItsBytesChanged() {
    byte[][] threads = {randomStack(), randomStack(), randomStack()};
    Queue<StackSnapshot> offered = new ArrayDeque<>();
    int replays = 0;
    for (int i = 0; i < 5000; i++) {
      int tid = random.nextInt(threads.length);
      threads[tid][random.nextInt(STACK)]++;
      int from = somewhere();
      int to = Math.max(from, random.nextBoolean() ? STACK : somewhere());
      StackSnapshot sample = snapshot(tid, threads[tid], from, to);
      if (chunk.offer(sample, NO_CHAIN, 0)) {
        offered.add(sample);
      } else {
        chunk.replaySamples((got, _, _) -> assertSame(got, offered.remove()), new StackSnapshot());
        assertThat(offered).isEmpty();
        replays++;
      }
    }
    assertThat(replays).isGreaterThan(10);
  }

  @Test
  void stacksThatChangeOnlyAtTheTopTakeLittleRoom() {
    byte[] stack = randomStack();
    int count = 0;
    while (chunk.offer(snapshot(1, stack, 40, STACK), NO_CHAIN, 0)) {
      stack[48]++;
      count++;
    }
    assertThat(count).isGreaterThan(10 * BacklogChunk.SIZE / STACK);
  }

  /** Often at the edge of a block. */
  private int somewhere() {
    return random.nextInt(STACK) & (random.nextBoolean() ? -1024 : -8);
  }

  private byte[] randomStack() {
    byte[] stack = new byte[STACK];
    random.nextBytes(stack);
    return stack;
  }

  private static StackSnapshot snapshot(int tid, byte[] stack, int from, int to) {
    StackSnapshot snapshot = new StackSnapshot();
    snapshot.identify(1, tid, 0);
    System.arraycopy(stack, from, snapshot.prepareStack(BASE + from, to - from), 0, to - from);
    return snapshot;
  }

  private static void assertSame(StackSnapshot got, StackSnapshot expected) {
    assertThat(got.tid()).isEqualTo(expected.tid());
    assertThat(got.stackStart()).isEqualTo(expected.stackStart());
    assertThat(Arrays.copyOf(got.stackBytes(), got.stackLength())).isEqualTo(expected.stackBytes());
  }
}
