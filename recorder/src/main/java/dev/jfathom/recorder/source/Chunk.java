package dev.jfathom.recorder.source;

import dev.jfathom.core.arch.Architectures;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.core.walk.SavedData;
import dev.jfathom.core.walk.StackSnapshot;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * A reusable buffer of samples and events. It is first written, and then read. Each record starts
 * with its time:
 *
 * <pre>
 * event   time, EVENT
 * sample  time, kernel depth, weight, recorded time, from suspension, kernel chain, pid, tid,
 *         registers, saved data, stack
 * </pre>
 */
final class Chunk {
  static final int USUAL_SIZE = 512 << 10;

  /**
   * An event is stored as an object, but uses up this many bytes so that their number is bounded.
   */
  static final int EVENT_SIZE = 128;

  /** An upper bound on the bytes of a sample's fixed fields and registers. */
  private static final int HEADER_SIZE = 1024;

  private static final int EVENT = -1;
  private static final int WEIGHT_AT = Long.BYTES + Integer.BYTES;

  private final byte[] stored;
  private final ByteBuffer bytes;
  private final StackBlocks stacks;
  private final Queue<Consumer<SampleSink>> events = new ArrayDeque<>();

  Chunk(int size) {
    stored = new byte[size];
    bytes = ByteBuffer.wrap(stored).order(ByteOrder.nativeOrder());
    stacks = new StackBlocks(bytes, stored);
  }

  /** What a sample takes if it shares nothing with earlier ones. */
  static int roomFor(Sample sample) {
    return HEADER_SIZE
        + sample.kernelDepth() * Long.BYTES
        + sample.snapshot().saved().size()
        + StackBlocks.roomFor(sample.snapshot());
  }

  int size() {
    return stored.length;
  }

  /** The room that is left while writing, and the bytes that are left while reading. */
  int remaining() {
    return bytes.remaining();
  }

  void write(long timeNanos, Consumer<SampleSink> event) {
    int end = bytes.position() + EVENT_SIZE;
    bytes.putLong(timeNanos).putInt(EVENT).position(end);
    events.add(event);
  }

  /** Returns where the record starts. */
  int write(Sample sample) {
    int record = bytes.position();
    StackSnapshot snapshot = sample.snapshot();
    bytes.putLong(snapshot.timeNanos()).putInt(sample.kernelDepth());
    bytes.putDouble(sample.weight()).putLong(sample.recordedNanos());
    bytes.put((byte) (sample.isFromSuspension() ? 1 : 0));
    for (int i = 0; i < sample.kernelDepth(); i++) {
      bytes.putLong(sample.kernelChain()[i]);
    }
    bytes.putInt(snapshot.pid()).putInt(snapshot.tid());
    Registers registers = snapshot.registers();
    bytes.put((byte) Architectures.ALL.indexOf(registers.architecture()));
    bytes.position(registers.writeTo(stored, bytes.position()));
    SavedData saved = snapshot.saved();
    bytes.putInt(saved.size()).put(saved.bytes(), 0, saved.size());
    stacks.write(snapshot);
    return record;
  }

  void setWeight(int record, double weight) {
    bytes.putDouble(record + WEIGHT_AT, weight);
  }

  void setRecordedNanos(int record, long nanos) {
    bytes.putLong(record + WEIGHT_AT + Double.BYTES, nanos);
  }

  /** Ends the writing. */
  void flip() {
    bytes.flip();
  }

  long nextTimeNanos() {
    return bytes.getLong(bytes.position());
  }

  /** Gives the next record to a sink. It counts as read even if the sink fails. */
  void deliverNext(SampleSink sink, Sample scratch) {
    int record = bytes.position();
    long timeNanos = bytes.getLong();
    int kernelDepth = bytes.getInt();
    if (kernelDepth == EVENT) {
      bytes.position(record + EVENT_SIZE);
      events.remove().accept(sink);
    } else {
      readSample(timeNanos, kernelDepth, scratch);
      sink.sample(scratch);
    }
  }

  void clear() {
    bytes.clear();
    stacks.forget();
  }

  private void readSample(long timeNanos, int kernelDepth, Sample sample) {
    sample.weigh(bytes.getDouble(), bytes.getLong());
    sample.setFromSuspension(bytes.get() != 0);
    long[] chain = sample.prepareKernelChain(kernelDepth);
    for (int i = 0; i < kernelDepth; i++) {
      chain[i] = bytes.getLong();
    }
    StackSnapshot snapshot = sample.snapshot();
    snapshot.identify(bytes.getInt(), bytes.getInt(), timeNanos);
    snapshot.registers().reset(Architectures.ALL.get(bytes.get()));
    bytes.position(snapshot.registers().readFrom(stored, bytes.position()));
    int savedSize = bytes.getInt();
    snapshot.saved().restore(stored, bytes.position(), savedSize);
    bytes.position(bytes.position() + savedSize);
    stacks.read(snapshot);
  }
}
