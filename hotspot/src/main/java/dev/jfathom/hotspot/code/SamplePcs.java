package dev.jfathom.hotspot.code;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.CodeLayout;

/** Picks some addresses in the code cache, for warming up the unwinder. */
public final class SamplePcs {
  private SamplePcs() {}

  /** An address in the middle of each of the first blobs of each heap. */
  public static long[] somePcs(MemoryReader memory, CodeLayout layout, int perHeap) {
    return layout
        .firstBlobs(memory, perHeap)
        .map(blob ->
            (layout.codeStart.read(memory, blob, blob)
                    + blob
                    + layout.codeEndOffset.readInt(memory, blob))
                / 2)
        .toArray();
  }
}
