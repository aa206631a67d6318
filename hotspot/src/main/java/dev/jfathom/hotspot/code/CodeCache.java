package dev.jfathom.hotspot.code;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.cache.CacheGuard;
import dev.jfathom.hotspot.cache.CacheValidator;
import dev.jfathom.hotspot.layout.CodeLayout;
import dev.jfathom.hotspot.layout.VmLayout;
import dev.jfathom.hotspot.meta.Methods;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the blob that holds a pc, and caches blobs for as long as they are not freed. */
public final class CodeCache {
  /** Freed blobs may never be looked up again, so the cache is cleared at this size. */
  private static final int MAX_CACHED = 50_000;

  private static final int MAX_FRAME_WORDS = 1 << 17;

  // The segment map has a byte for each segment of a heap. It says how many segments to go back
  // towards the start of the block; 0 marks the start itself.
  private static final int UNUSED_SEGMENT = 0xff;
  private static final int MAX_HOPS = 1 << 16;

  private record Heap(long start, long end, long segmentMap, int segmentShift) {}

  private final MemoryReader memory;
  private final VmLayout vm;
  private final CodeLayout layout;
  private final CacheValidator validator;
  private final Methods methods;
  private final Heap[] heaps;
  private final long start;
  private final long end;
  private final LongObjectHashMap<CodeBlob> cache = new LongObjectHashMap<>();

  public CodeCache(MemoryReader memory, VmLayout vm, CacheValidator validator, Methods methods) {
    this.memory = memory;
    this.vm = vm;
    this.layout = vm.code();
    this.validator = validator;
    this.methods = methods;
    heaps = layout.heaps(memory).stream().map(this::readHeap).toArray(Heap[]::new);
    // The heaps are parts of one reservation (CodeCache::initialize_heaps).
    start = Arrays.stream(heaps).mapToLong(Heap::start).min().orElse(0);
    end = Arrays.stream(heaps).mapToLong(Heap::end).max().orElse(0);
  }

  /** Whether the address is in the space reserved for generated code. */
  public boolean contains(long pc) {
    return pc >= start && pc < end;
  }

  /** The live blob whose code contains the pc, or null. It is validated after the walk. */
  public @Nullable CodeBlob blobAt(long pc) {
    long block = blockAt(pc);
    if (block == 0) {
      return null;
    }
    CodeBlob blob = cache.get(block);
    if (blob == null || blob.guard().isStale()) {
      int failures = memory.failures();
      blob = read(block);
      if (blob == null || memory.failures() != failures) {
        return null;
      }
      if (cache.size() >= MAX_CACHED) {
        cache.clear();
      }
      cache.put(block, blob);
    }
    validator.recheck(blob.guard());
    return blob.contains(pc) ? blob : null;
  }

  public boolean isInterpreter(long pc) {
    CodeBlob blob = blobAt(pc);
    return blob != null && blob.isInterpreter();
  }

  public boolean isCompiledMethod(long pc) {
    CodeBlob blob = blobAt(pc);
    return blob != null && blob.nmethod() != null;
  }

  private Heap readHeap(long heap) {
    return new Heap(
        layout.spaceLow.read(memory, heap + layout.heapMemory),
        layout.spaceHighBoundary.read(memory, heap + layout.heapMemory),
        layout.spaceLow.read(memory, heap + layout.heapSegmentMap),
        layout.heapSegmentShift.readInt(memory, heap));
  }

  private @Nullable Heap heapOf(long pc) {
    for (Heap heap : heaps) {
      if (pc >= heap.start() && pc < heap.end()) {
        return heap;
      }
    }
    return null;
  }

  private long blockAt(long pc) {
    Heap heap = heapOf(pc);
    if (heap == null) {
      return 0;
    }
    long segment = (pc - heap.start()) >> heap.segmentShift();
    for (int hop = 0; hop < MAX_HOPS && segment >= 0; hop++) {
      int back = memory.u8(heap.segmentMap() + segment);
      if (back == 0) {
        return heap.start() + (segment << heap.segmentShift());
      }
      segment = back == UNUSED_SEGMENT ? -1 : segment - back;
    }
    return 0;
  }

  /**
   * Reads the blob in a block. A freed header stays readable, and even a compile id can survive
   * reuse. So the guard covers the used flag, the name, the size and the compile id.
   */
  private @Nullable CodeBlob read(long block) {
    CacheGuard guard = validator.create();
    long blob = block + layout.blockHeaderSize;
    if (guard.watch(memory, block, layout.blockUsed) != 1) {
      return null;
    }
    long nameAddress = guard.watch(memory, blob, layout.blobName);
    String name = memory.string(nameAddress, CodeBlob.MAX_NAME_LENGTH);
    long size = guard.watch(memory, blob, layout.blobSize);
    long codeStart = layout.codeStart.read(memory, blob, blob);
    long codeEnd = blob + layout.codeEndOffset.readInt(memory, blob);
    int frameWords = layout.frameWords.readInt(memory, blob);
    if (name == null
        || codeStart <= blob
        || codeEnd > blob + size
        || frameWords > MAX_FRAME_WORDS) {
      return null;
    }
    NMethod nmethod = null;
    if (name.equals(CodeBlob.COMPILED_METHOD) || name.equals(CodeBlob.NATIVE_WRAPPER)) {
      nmethod = NMethod.read(memory, vm, methods, guard, blob, codeStart);
      if (nmethod == null) {
        return null;
      }
    }
    int compileId =
        nmethod == null
            ? CacheValidator.NO_COMPILE_ID
            : vm.nmethod().compileId.readInt(memory, blob);
    validator.stampCode(guard, block, nameAddress, size, compileId);
    int frameBytes = Math.max(0, frameWords) * memory.wordSize();
    String usualName = StubSpelling.usual(vm.blobKinds().nameOf(memory, blob, name));
    return new CodeBlob(usualName.intern(), codeStart, codeEnd, frameBytes, nmethod, guard);
  }
}
