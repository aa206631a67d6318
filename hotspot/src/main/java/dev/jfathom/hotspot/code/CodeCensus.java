package dev.jfathom.hotspot.code;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.CodeLayout;
import java.util.stream.LongStream;

/** Looks through the blocks of the code cache. */
public final class CodeCensus {
  private CodeCensus() {}

  /** An address in the middle of each of the first blobs of each heap. */
  public static long[] somePcs(MemoryReader memory, CodeLayout layout, int perHeap) {
    return firstBlobs(memory, layout, perHeap)
        .map(blob ->
            (layout.codeStart.read(memory, blob, blob)
                    + blob
                    + layout.codeEndOffset.readInt(memory, blob))
                / 2)
        .toArray();
  }

  private static LongStream firstBlobs(MemoryReader memory, CodeLayout layout, int perHeap) {
    LongStream.Builder blobs = LongStream.builder();
    for (long heap : layout.heaps(memory)) {
      int shift = layout.heapSegmentShift.readInt(memory, heap);
      long block = layout.spaceLow.read(memory, heap + layout.heapMemory);
      // The memory after the last block is still zero.
      for (int i = 0; i < perHeap && layout.blockSegments.read(memory, block) > 0; i++) {
        blobs.add(block + layout.blockHeaderSize);
        block += layout.blockSegments.read(memory, block) << shift;
      }
    }
    return blobs.build();
  }
}
