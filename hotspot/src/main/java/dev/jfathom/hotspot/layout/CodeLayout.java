package dev.jfathom.hotspot.layout;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.LibrarySymbols;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Code heaps and the header that all blobs share (heap.hpp, codeBlob.hpp). */
public final class CodeLayout {
  private static final int MAX_HEAPS = 16;
  private static final String COMPILED_METHOD = "nmethod";

  public final int heapMemory;
  public final int heapSegmentMap;
  public final Field heapSegmentShift;
  public final Field spaceLow;
  public final Field spaceHigh;
  public final Field spaceHighBoundary;
  public final int blockHeaderSize;
  public final Field blockSegments;
  public final Field blockUsed;
  public final Field blobName;
  public final Field blobSize;
  public final Field frameWords;
  public final Location codeStart;
  public final Field codeEndOffset;

  private final LibrarySymbols symbols;
  private final long heapsAddress;

  /**
   * The length of the array of code heaps; null in JDK 8, which has one heap rather than an array.
   */
  private final @Nullable Field arrayLength;

  private final Field arrayData;

  CodeLayout(VmStructs structs, LibrarySymbols symbols) {
    this.symbols = symbols;
    heapsAddress = structs.address("CodeCache::_heaps", "CodeCache::_heap");
    arrayLength =
        structs.has("CodeCache::_heaps")
            ? structs.field("GrowableArrayBase::_len", "GenericGrowableArray::_len")
            : null;
    arrayData = structs.field("GrowableArray<int>::_data");
    heapMemory = structs.offset("CodeHeap::_memory");
    heapSegmentMap = structs.offset("CodeHeap::_segmap");
    heapSegmentShift = structs.field("CodeHeap::_log2_segment_size");
    spaceLow = structs.field("VirtualSpace::_low");
    spaceHigh = structs.field("VirtualSpace::_high");
    spaceHighBoundary = structs.field("VirtualSpace::_high_boundary");
    blockHeaderSize = structs.size("HeapBlock");
    blockSegments = structs.field("HeapBlock::Header::_length");
    blockUsed = structs.field("HeapBlock::Header::_used");
    blobName = structs.field("CodeBlob::_name");
    blobSize = structs.field("CodeBlob::_size");
    frameWords = structs.field("CodeBlob::_frame_size");
    codeStart = Location.find(structs, "CodeBlob::_code_begin", "CodeBlob::_code_offset");
    codeEndOffset = structs.field("CodeBlob::_data_offset");
  }

  /** The addresses of the CodeHeap structures. */
  public List<Long> heaps(MemoryReader memory) {
    long root = memory.word(heapsAddress);
    if (arrayLength == null) {
      return List.of(root);
    }
    List<Long> heaps = new ArrayList<>();
    long data = arrayData.read(memory, root);
    for (long i = 0; i < Math.min(arrayLength.readInt(memory, root), MAX_HEAPS); i++) {
      heaps.add(memory.word(data + i * memory.wordSize()));
    }
    return heaps;
  }

  /** The blobs at the start of each heap, freed ones included. */
  public LongStream firstBlobs(MemoryReader memory, int perHeap) {
    LongStream.Builder blobs = LongStream.builder();
    for (long heap : heaps(memory)) {
      int shift = heapSegmentShift.readInt(memory, heap);
      long block = spaceLow.read(memory, heap + heapMemory);
      // The memory after the last block is still zero.
      for (int i = 0; i < perHeap && blockSegments.read(memory, block) > 0; i++) {
        blobs.add(block + blockHeaderSize);
        block += blockSegments.read(memory, block) << shift;
      }
    }
    return blobs.build();
  }

  /** Whether the blob is a method's compiled code, and not a native method's wrapper or a stub. */
  public boolean isCompiledMethod(MemoryReader memory, long blob) {
    String name = memory.string(blobName.read(memory, blob), COMPILED_METHOD.length() + 1);
    return COMPILED_METHOD.equals(name);
  }

  /** Where the list of StubCodeDesc starts; 0 in a stripped VM. Slow: not an exported symbol. */
  public long findStubList() {
    return symbols.addressOf("_ZN12StubCodeDesc5_listE").orElse(0);
  }
}
