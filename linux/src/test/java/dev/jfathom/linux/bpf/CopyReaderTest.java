package dev.jfathom.linux.bpf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.walk.SavedData;
import dev.jfathom.core.walk.StackSnapshot;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The matching of copies with samples, on a ring that the test writes as the kernel would. */
@ParameterizedClass(name = "a copy is stamped {0} ns after its sample")
@ValueSource(longs = {3, -3})
class CopyReaderTest {
  private static final int SIZE = 16 << 10;
  private static final long SP = 0x7000_0ff0;
  private static final long PC = 0x40_0000;

  private final ByteBuffer consumer = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN);
  private final ByteBuffer memory = ByteBuffer.allocate(8 + SIZE).order(ByteOrder.LITTLE_ENDIAN);
  private final CopyIndex index = new CopyIndex(new RingRecords(consumer, memory, SIZE));
  private final CopyReader reader = new CopyReader();
  private final StackSnapshot snapshot = new StackSnapshot();
  private final long lag;
  private long now;

  CopyReaderTest(long lag) {
    this.lag = lag;
    reader.rings.add(index);
  }

  @Test
  void eachSampleGetsItsOwnCopyThoughAllHaveTheSameRegisters() {
    for (long time = 100; time < 100_000; time += 100) {
      stack(0, time);
      stack(1, time + 1);
      stack(0, time + 10);
      nextBatch();

      assertThat(wordOf(0, time)).isEqualTo(time);
      assertThat(wordOf(0, time + 10)).isEqualTo(time + 10);
      assertThat(wordOf(1, time + 1)).isEqualTo(time + 1);
      index.release();
      assertThat(index.isEmpty()).isTrue();
    }
  }

  @Test
  void copiesWhoseSamplesWereLostAreSkippedWithTheirSavedData() {
    stack(0, 100);
    stack(0, 200);
    saved(0, 7, 200);
    stack(0, 300);
    saved(1, 7, 999);
    saved(0, 7, 300);
    stack(0, 400);
    saved(0, 7, 400);
    nextBatch();

    assertThat(wordOf(0, 100)).isEqualTo(100);
    assertThat(snapshot.saved().size()).isZero();
    assertThat(wordOf(0, 300)).isEqualTo(300);
    SavedData saved = snapshot.saved();
    assertThat(Bytes.s64(saved.bytes(), saved.first(7))).isEqualTo(300);
    assertThat(saved.next(7, saved.first(7))).isEqualTo(SavedData.NONE);
  }

  @Test
  void aSampleWithNoCopyTakesNoOther() {
    stack(0, 100);
    stack(0, 300);
    nextBatch();

    assertThat(wordOf(0, 100)).isEqualTo(100);
    assertThat(reader.find(0, 200, SP + 64, PC)).isFalse();
    assertThat(reader.find(1, 200, SP, PC)).isFalse();
    assertThat(wordOf(0, 300)).isEqualTo(300);
  }

  @Test
  void aFirstSampleWithNoCopyTeachesNothingAboutTheOrder() {
    stack(0, 300);
    stack(0, 400);
    nextBatch();

    assertThat(reader.find(0, 200, SP + 64, PC)).isFalse();
    assertThat(wordOf(0, 300)).isEqualTo(300);
    assertThat(wordOf(0, 400)).isEqualTo(400);
  }

  @Test
  void aCopyWaitsForItsSampleButNotForEver() {
    stack(0, 100);
    stack(1, 200);
    nextBatch();
    nextBatch();
    assertThat(wordOf(0, 100)).isEqualTo(100);
    index.release();
    assertThat(index.isEmpty()).isFalse();

    for (int quickBatch = 0; quickBatch < 9; quickBatch++) {
      index.rebuild(now);
    }
    assertThat(index.isEmpty()).isFalse();

    nextBatch();
    nextBatch();
    assertThat(index.isEmpty()).isTrue();
  }

  @Test
  void aRecordThatIsBeingWrittenIsPassedOverAndKept() {
    long unfinished = stack(1, 50);
    int prefix = memory.getInt(at(unfinished));
    memory.putInt(at(unfinished), prefix | RingRecords.BUSY);
    stack(0, 100);
    for (int batch = 0; batch < 5; batch++) {
      nextBatch();
    }
    assertThat(wordOf(0, 100)).isEqualTo(100);

    memory.putInt(at(unfinished), prefix);
    nextBatch();
    assertThat(wordOf(1, 50)).isEqualTo(50);
  }

  @Test
  void anUnreadablePageIsFilledWithNoAddress() {
    long record = write(CopyRecords.PAGES, 0, 100, 2 * CopyRecords.PAGE);
    memory.putLong(at(record + RingRecords.PREFIX + CopyRecords.UNREADABLE_AT), 0b10);
    nextBatch();

    assertThat(wordOf(0, 100)).isEqualTo(100);
    assertThat(snapshot.stackEnd()).isEqualTo(0x7000_2000);
    assertThat(snapshot.word(SP + 8)).isEqualTo(100);
    assertThat((byte) snapshot.word(SP + 16)).isEqualTo(StackSnapshot.UNREADABLE);
  }

  private void nextBatch() {
    now += CopyIndex.PATIENCE_NANOS;
    index.rebuild(now);
  }

  private long wordOf(int cpu, long sampleNanos) {
    assertThat(reader.find(cpu, sampleNanos, SP, PC)).isTrue();
    reader.fill(snapshot);
    return snapshot.word(SP);
  }

  private long stack(int cpu, long sampleNanos) {
    return write(CopyRecords.STACK, cpu, sampleNanos, 200);
  }

  private void saved(int cpu, int tag, long content) {
    long record = write(CopyRecords.SAVED, cpu, content, Long.BYTES);
    memory.putInt(at(record + RingRecords.PREFIX + CopyRecords.TAG_AT), tag);
  }

  /** Every word of the record's bytes is the time of its sample. */
  private long write(int kind, int cpu, long sampleNanos, int length) {
    long record = memory.getLong(0);
    long content = record + RingRecords.PREFIX;
    memory.putInt(at(record), CopyRecords.BYTES_AT + length);
    memory.putInt(at(content + CopyRecords.KIND_AT), kind);
    memory.putInt(at(content + CopyRecords.CPU_AT), cpu);
    memory.putInt(at(content + CopyRecords.LENGTH_AT), length);
    memory.putLong(at(content + CopyRecords.TIME_AT), sampleNanos + lag);
    memory.putLong(at(content + CopyRecords.SP_AT), SP);
    memory.putLong(at(content + CopyRecords.PC_AT), PC);
    memory.putLong(at(content + CopyRecords.UNREADABLE_AT), 0);
    for (int i = 0; i < length; i += Long.BYTES) {
      memory.putLong(at(content + CopyRecords.BYTES_AT + i), sampleNanos);
    }
    memory.putLong(0, content + CopyRecords.BYTES_AT + length);
    return record;
  }

  private static int at(long position) {
    return 8 + (int) (position % SIZE);
  }
}
