package dev.jfathom.hotspot.cache;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.memory.ReadBatch;
import dev.jfathom.hotspot.layout.CodeLayout;
import dev.jfathom.hotspot.layout.Field;
import dev.jfathom.hotspot.layout.VmLayout;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Records each blob soon after it appears in the code cache. When the VM later frees code, this
 * distinguishes the blobs that existed before from those that may have reused a freed blob's
 * address.
 *
 * <p>New blocks are found by comparing each heap's segment map with a copy. This misses a block
 * that starts exactly where a freed one did. That is safe: such a block is just not known to be
 * old.
 */
final class BlobHistory {
  /** The most segments that are tracked in each heap, which covers 256 MB of code or more. */
  private static final int MAX_SEGMENTS = 1 << 22;

  private static final int HEADERS_PER_READ = 512;
  private static final byte BLOCK_START = 0;

  /** The fields that follow a heap's segment size: its top and its free list (heap.hpp). */
  private static final int ALLOCATION_STATE_BYTES = 48;

  private record Entry(long name, int size, int compileId, long inPlaceSince) {}

  private static final class Heap {
    final long address;
    byte[] allocationState = new byte[ALLOCATION_STATE_BYTES];
    byte[] segments = {};

    Heap(long address) {
      this.address = address;
    }
  }

  private final MemoryReader memory;
  private final CodeLayout layout;
  private final Field compileId;
  private final int headerBytes;
  private final LongSupplier settledSince;
  private final List<Heap> heaps;
  private final LongObjectHashMap<Entry> byBlock = new LongObjectHashMap<>();
  private final ReadBatch states = new ReadBatch();
  private final ReadBatch headers = new ReadBatch();
  private byte[] segments = {};

  /**
   * @param settledSince the time since which no code has been freed, as of the moment it is called
   */
  BlobHistory(MemoryReader memory, VmLayout vm, LongSupplier settledSince) {
    this.memory = memory;
    this.settledSince = settledSince;
    layout = vm.code();
    compileId = vm.nmethod().compileId;
    headerBytes =
        layout.blockHeaderSize
            + Math.max(end(compileId), Math.max(end(layout.blobName), end(layout.blobSize)));
    heaps = layout.heaps(memory).stream().map(Heap::new).toList();
    for (Heap heap : heaps) {
      states.add(heap.address + end(layout.heapSegmentShift), ALLOCATION_STATE_BYTES);
    }
  }

  /** Notes the blobs that have appeared since the last call. */
  void update() {
    memory.read(states);
    for (int i = 0; i < heaps.size(); i++) {
      Heap heap = heaps.get(i);
      int from = states.offset(i);
      int to = from + ALLOCATION_STATE_BYTES;
      if (states.isComplete(i)
          && !Arrays.equals(states.data(), from, to, heap.allocationState, 0, to - from)) {
        System.arraycopy(states.data(), from, heap.allocationState, 0, to - from);
        findNewBlocks(heap);
      }
    }
  }

  /**
   * The time since which the blob with this header is known to have been in its block; {@link
   * Long#MAX_VALUE} if it has not been seen there.
   */
  long inPlaceSince(long block, long name, long size, int id) {
    Entry seen = byBlock.get(block);
    boolean isSame =
        seen != null
            && seen.name() == name
            && seen.size() == size
            && (id == CacheValidator.NO_COMPILE_ID || seen.compileId() == id);
    return seen != null && isSame ? seen.inPlaceSince() : Long.MAX_VALUE;
  }

  private void findNewBlocks(Heap heap) {
    memory.forget();
    long start = layout.spaceLow.read(memory, heap.address + layout.heapMemory);
    int shift = layout.heapSegmentShift.readInt(memory, heap.address);
    // The map is committed in whole pages, so its end can describe memory that the heap lacks.
    long committed = layout.spaceHigh.read(memory, heap.address + layout.heapMemory) - start;
    int count = readSegmentMap(heap, committed >> shift);
    int known = heap.segments.length;
    if (count > known) {
      heap.segments = Arrays.copyOf(heap.segments, count);
      Arrays.fill(heap.segments, known, count, (byte) ~BLOCK_START);
    }
    for (int i = nextChange(heap, 0, count); i < count; i = nextChange(heap, i + 1, count)) {
      long block = start + ((long) i << shift);
      if (segments[i] == BLOCK_START) {
        headers.add(block, headerBytes);
      } else if (heap.segments[i] == BLOCK_START) {
        byBlock.remove(block);
      }
      heap.segments[i] = segments[i];
      if (headers.size() == HEADERS_PER_READ) {
        noteHeaders();
      }
    }
    noteHeaders();
  }

  /** Fills {@link #segments}, and returns how many there are. */
  private int readSegmentMap(Heap heap, long atMost) {
    long space = heap.address + layout.heapSegmentMap;
    long map = layout.spaceLow.read(memory, space);
    int length =
        Math.clamp(Math.min(atMost, layout.spaceHigh.read(memory, space) - map), 0, MAX_SEGMENTS);
    if (segments.length < length) {
      segments = new byte[length];
    }
    return memory.read(map, segments, 0, length);
  }

  private int nextChange(Heap heap, int from, int count) {
    int distance = Arrays.mismatch(segments, from, count, heap.segments, from, count);
    return distance < 0 ? count : from + distance;
  }

  private void noteHeaders() {
    if (headers.size() == 0) {
      return;
    }
    memory.read(headers);
    long since = settledSince.getAsLong();
    for (int i = 0; i < headers.size(); i++) {
      int block = headers.offset(i);
      int blob = block + layout.blockHeaderSize;
      if (headers.isComplete(i) && value(block, layout.blockUsed) == 1) {
        byBlock.put(
            headers.address(i),
            new Entry(
                value(blob, layout.blobName),
                (int) value(blob, layout.blobSize),
                (int) value(blob, compileId),
                since));
      }
    }
    headers.clear();
  }

  private long value(int structure, Field field) {
    return Bytes.unsigned(headers.data(), structure + field.offset(), field.width());
  }

  private static int end(Field field) {
    return field.offset() + field.width();
  }
}
