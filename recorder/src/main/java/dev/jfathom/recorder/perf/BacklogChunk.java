package dev.jfathom.recorder.perf;

import dev.jfathom.core.arch.Architectures;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.perf.RecordHandler;
import dev.jfathom.recorder.capture.SampleSink;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/** A reusable run of samples and news. */
public final class BacklogChunk {
  static final int SIZE = 512 << 10;

  /** More than a sample's fields and registers need. */
  private static final int HEADER_ROOM = 1024;

  /** Stands where a sample has its kernel depth. */
  private static final int NEWS = -1;

  /** News are objects, and charged this much so that they cannot pile up without bound. */
  private static final int NEWS_SIZE = 128;

  private final byte[] stored = new byte[SIZE];
  private final ByteBuffer bytes = ByteBuffer.wrap(stored).order(ByteOrder.nativeOrder());
  private final StackBlocks stacks = new StackBlocks(bytes, stored);
  private final Queue<Consumer<SampleSink>> news = new ArrayDeque<>();
  private long[] chain = new long[0];

  /** Returns false if there is no room. */
  boolean offer(Consumer<SampleSink> item) {
    if (bytes.remaining() < HEADER_ROOM) {
      return false;
    }
    bytes.putInt(NEWS).position(bytes.position() + NEWS_SIZE);
    return news.add(item);
  }

  /** Returns false if there is no room. */
  boolean offer(StackSnapshot snapshot, long[] kernelChain, int kernelDepth) {
    if (bytes.remaining()
        < HEADER_ROOM + kernelDepth * Long.BYTES + StackBlocks.roomFor(snapshot)) {
      return false;
    }
    bytes.putInt(kernelDepth);
    for (int i = 0; i < kernelDepth; i++) {
      bytes.putLong(kernelChain[i]);
    }
    bytes.putInt(snapshot.pid()).putInt(snapshot.tid()).putLong(snapshot.timeNanos());
    Registers registers = snapshot.registers();
    bytes.put((byte) Architectures.ALL.indexOf(registers.architecture()));
    int registerCount = registers.architecture().registerCount();
    for (int register = 0; register < registerCount; register++) {
      bytes.put((byte) (registers.has(register) ? 1 : 0)).putLong(registers.get(register));
    }
    stacks.write(snapshot);
    return true;
  }

  /** Hands everything over in order, through the given snapshot, and leaves the chunk empty. */
  void replay(SampleSink sink, StackSnapshot snapshot) {
    for (bytes.flip(); bytes.hasRemaining(); ) {
      int kernelDepth = bytes.getInt();
      if (kernelDepth == NEWS) {
        bytes.position(bytes.position() + NEWS_SIZE);
        news.remove().accept(sink);
      } else {
        readSample(kernelDepth, snapshot);
        sink.sample(snapshot, chain, kernelDepth);
      }
    }
    clear();
  }

  /** As {@link #replay}, for a chunk without news. */
  public void replaySamples(RecordHandler handler, StackSnapshot snapshot) {
    for (bytes.flip(); bytes.hasRemaining(); ) {
      int kernelDepth = bytes.getInt();
      readSample(kernelDepth, snapshot);
      handler.sample(snapshot, chain, kernelDepth);
    }
    clear();
  }

  private void clear() {
    bytes.clear();
    stacks.forget();
  }

  private void readSample(int kernelDepth, StackSnapshot snapshot) {
    if (chain.length < kernelDepth) {
      chain = new long[2 * kernelDepth];
    }
    for (int i = 0; i < kernelDepth; i++) {
      chain[i] = bytes.getLong();
    }
    snapshot.identify(bytes.getInt(), bytes.getInt(), bytes.getLong());
    snapshot.registers().reset(Architectures.ALL.get(bytes.get()));
    int registerCount = snapshot.registers().architecture().registerCount();
    for (int register = 0; register < registerCount; register++) {
      boolean known = bytes.get() != 0;
      long value = bytes.getLong();
      if (known) {
        snapshot.registers().set(register, value);
      }
    }
    stacks.read(snapshot);
  }
}
