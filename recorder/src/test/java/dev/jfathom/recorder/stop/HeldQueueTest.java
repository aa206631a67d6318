package dev.jfathom.recorder.stop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeldQueueTest {
  private static final int LARGE = 25 << 20;

  private final HeldQueue queue = new HeldQueue();

  @Test
  void emptyRoomKeepsOutOnlyMoreLargeBuffers() {
    addLarge(1000);
    assertThat(queue.borrow(LARGE)).isNotNull();

    addLarge(1000);
    assertThat(queue.borrow(LARGE)).isNull();
    assertThat(queue.borrow(1000)).isNotNull();
  }

  @Test
  void usedRoomKeepsOutEverySampleUntilItIsRecycled() {
    HeldSample full = addLarge(LARGE);
    assertThat(queue.borrow(1000)).isNull();

    queue.recycle(full);
    assertThat(queue.borrow(1000)).isSameAs(full);
  }

  private HeldSample addLarge(int used) {
    HeldSample sample = new HeldSample();
    sample.snapshot.prepareStack(0, LARGE);
    sample.snapshot.prepareStack(0, used);
    queue.add(sample);
    return sample;
  }
}
