package dev.jfathom.coreclr.code;

import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.coreclr.layout.Layout;
import dev.jfathom.coreclr.layout.Release;
import dev.jfathom.coreclr.type.MethodDescs;
import dev.jfathom.pe.FunctionTable;
import dev.jfathom.pe.RuntimeFunction;

/**
 * Reads the code of ReadyToRun images. An image lists its functions, and the runtime notes the
 * method of each before it first runs (vm/readytoruninfo.h).
 */
final class PrecompiledCode {
  private static final Code.Stub THUNK = new Code.Stub("import thunk");
  private static final int MAX_FUNCLETS = 1024;
  private static final int MAX_PROBES = 256;
  private static final int SLOTS_PER_BUCKET = 4;

  // READYTORUN_HEADER, whose sections are a type, an RVA and a size each.
  private static final int SECTION_COUNT_AT = 12;
  private static final int SECTIONS_AT = 16;
  private static final int SECTION_SIZE = 12;
  private static final int MAX_SECTIONS = 64;
  private static final int DEBUG_INFO_SECTION = 105;

  private final MemoryReader memory;
  private final Release release;
  private final MethodDescs methods;
  private final int infoAt;
  private final int compositeAt;
  private final int headerAt;
  private final int functionsAt;
  private final int functionCountAt;
  private final int coldPartsAt;
  private final int coldPartCountAt;
  private final int bucketsAt;
  private final int bucketSize;
  private final int keysAt;
  private final int valuesAt;

  PrecompiledCode(MemoryReader memory, Layout layout, MethodDescs methods) {
    this.memory = memory;
    this.methods = methods;
    release = layout.release();
    infoAt = layout.offset("Module.ReadyToRunInfo");
    compositeAt = layout.offset("ReadyToRunInfo.CompositeInfo");
    headerAt = layout.offset("ReadyToRunInfo.ReadyToRunHeader");
    functionsAt = layout.offset("ReadyToRunInfo.RuntimeFunctions");
    functionCountAt = layout.offset("ReadyToRunInfo.NumRuntimeFunctions");
    coldPartsAt = layout.offset("ReadyToRunInfo.HotColdMap");
    coldPartCountAt = layout.offset("ReadyToRunInfo.NumHotColdMap");
    bucketsAt =
        layout.offset("ReadyToRunInfo.EntryPointToMethodDescMap")
            + layout.offset("HashMap.Buckets");
    bucketSize = layout.offset("Bucket.!");
    keysAt = layout.offset("Bucket.Keys");
    valuesAt = layout.offset("Bucket.Values");
  }

  /** Whatever is in no function is taken for a thunk. */
  Code at(RangeSections.Section image, long pc) {
    long info = memory.word(memory.word(image.module() + infoAt) + compositeAt);
    FunctionTable functions =
        new FunctionTable(
            memory,
            image.begin(),
            memory.word(info + functionsAt),
            memory.s32(info + functionCountAt));
    int index = functions.indexOf(pc);
    if (index == FunctionTable.NONE) {
      return THUNK;
    }
    RuntimeFunction range = functions.get(index);
    // A funclet has no entry in the map, and follows the body of its method.
    int lowest = isCold(info, index) ? index + 1 : Math.max(0, index - MAX_FUNCLETS);
    for (int body = index; body >= lowest; body--) {
      long start = functions.get(body).begin();
      long method = methodAt(info, start);
      if (method != 0) {
        int number = body;
        return new Code.Function(
            range,
            start,
            methods.at(method, image.isPermanent()),
            FrameKind.PRECOMPILED,
            () -> DebugInfo.ofImage(memory, release, debugInfoOf(image, info), number));
      }
    }
    return new Code.Function(range, range.begin(), null, FrameKind.PRECOMPILED, null);
  }

  /** A compiler option moves rarely run parts of methods behind all others. They stay unnamed. */
  private boolean isCold(long info, int index) {
    return memory.s32(info + coldPartCountAt) > 0
        && index >= memory.s32(memory.word(info + coldPartsAt));
  }

  /**
   * Looks in a table with double hashing (vm/hash.cpp). Its first bucket has the number of buckets
   * that follow. A value is half of a pointer, and the top bit of a bucket's first value says that
   * the search goes on.
   */
  private long methodAt(long info, long start) {
    long buckets = memory.word(info + bucketsAt);
    long size = memory.unsigned(buckets, Integer.BYTES);
    int hash = (int) (start >>> 2);
    for (int probe = 0; size > 1 && probe < MAX_PROBES; probe++) {
      long bucket = buckets + (1 + Integer.toUnsignedLong(hash) % size) * bucketSize;
      for (int slot = 0; slot < SLOTS_PER_BUCKET; slot++) {
        if (memory.word(bucket + keysAt + (long) slot * Long.BYTES) == start) {
          return memory.word(bucket + valuesAt + (long) slot * Long.BYTES) << 1;
        }
      }
      if (memory.word(bucket + valuesAt) >= 0) {
        break;
      }
      hash += (int) (1 + Integer.toUnsignedLong((int) (start >>> 5) + 1) % (size - 1));
    }
    return 0;
  }

  private long debugInfoOf(RangeSections.Section image, long info) {
    long header = memory.word(info + headerAt);
    for (int i = 0; i < Math.min(memory.s32(header + SECTION_COUNT_AT), MAX_SECTIONS); i++) {
      long section = header + SECTIONS_AT + (long) i * SECTION_SIZE;
      if (memory.s32(section) == DEBUG_INFO_SECTION) {
        return image.begin() + memory.s32(section + Integer.BYTES);
      }
    }
    return 0;
  }
}
