package dev.jfathom.hotspot.code;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.CodeLayout;
import dev.jfathom.hotspot.layout.VmLayout;

/** Looks through the blocks of the code cache. */
public final class CodeCensus {
  private static final int C2_LEVEL = 4;

  /** A VM with more blocks than this has long been compiling. */
  private static final int MAX_BLOCKS = 5000;

  private CodeCensus() {}

  public static boolean hasOptimizedCode(MemoryReader memory, VmLayout vm) {
    CodeLayout layout = vm.code();
    for (long heap : layout.heaps(memory)) {
      int shift = layout.heapSegmentShift.readInt(memory, heap);
      long block = layout.spaceLow.read(memory, heap + layout.heapMemory);
      // The memory after the last block is still zero.
      for (int count = 0; layout.blockSegments.read(memory, block) > 0; count++) {
        long blob = block + layout.blockHeaderSize;
        String name = memory.string(layout.blobName.read(memory, blob), CodeBlob.MAX_NAME_LENGTH);
        if (count == MAX_BLOCKS
            || (CodeBlob.COMPILED_METHOD.equals(name)
                && vm.nmethod().compileLevel.readInt(memory, blob) == C2_LEVEL)) {
          return true;
        }
        block += layout.blockSegments.read(memory, block) << shift;
      }
    }
    return false;
  }
}
