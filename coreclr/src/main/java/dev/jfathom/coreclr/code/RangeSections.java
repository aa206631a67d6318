package dev.jfathom.coreclr.code;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.coreclr.layout.Layout;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The runtime's map of all managed code (RangeSectionMap in vm/codeman.h). It is a tree of five
 * levels, indexed by a byte of the address each, whose leaves list the sections in 128 KiB.
 */
public final class RangeSections {
  private static final int TOP_SHIFT = 49;
  private static final int LEAF_SHIFT = 17;
  private static final int ADDRESS_BITS = TOP_SHIFT + Byte.SIZE;
  private static final int MAX_FRAGMENTS = 256;

  /** The lowest bit of a pointer in the tree is a flag. */
  private static final long POINTER_MASK = ~1L;

  private static final int IS_COLLECTIBLE = 1;

  /**
   * A heap of compiled methods, the image of a precompiled assembly, or else some stubs.
   *
   * @param isPermanent false if its code can be freed: dynamic methods and collectible assemblies
   * @param heap 0 unless it is a heap
   * @param module 0 unless it is an image
   */
  public record Section(long begin, long end, boolean isPermanent, long heap, long module) {}

  private final MemoryReader memory;
  private final long top;
  private final int nextAt;
  private final int fragmentBeginAt;
  private final int fragmentEndAt;
  private final int sectionAt;
  private final int beginAt;
  private final int endAt;
  private final int flagsAt;
  private final int heapAt;
  private final int moduleAt;
  private final NavigableMap<Long, Section> permanent = new TreeMap<>();

  public RangeSections(MemoryReader memory, Layout layout) {
    this.memory = memory;
    top = layout.value("ExecutionManagerCodeRangeMapAddress");
    nextAt = layout.offset("RangeSectionFragment.Next");
    fragmentBeginAt = layout.offset("RangeSectionFragment.RangeBegin");
    fragmentEndAt = layout.offset("RangeSectionFragment.RangeEndOpen");
    sectionAt = layout.offset("RangeSectionFragment.RangeSection");
    beginAt = layout.offset("RangeSection.RangeBegin");
    endAt = layout.offset("RangeSection.RangeEndOpen");
    flagsAt = layout.offset("RangeSection.Flags");
    heapAt = layout.offset("RangeSection.HeapList");
    moduleAt = layout.offset("RangeSection.R2RModule");
  }

  /** Null if the address is in none. */
  public @Nullable Section at(long pc) {
    Map.Entry<Long, Section> below = permanent.floorEntry(pc);
    if (below != null && pc < below.getValue().end()) {
      return below.getValue();
    }
    int failures = memory.failures();
    long address = pc >>> ADDRESS_BITS == 0 ? find(pc) : 0;
    Section section = address == 0 ? null : read(address);
    if (section == null || memory.failures() != failures) {
      return null;
    }
    if (section.isPermanent()) {
      permanent.put(section.begin(), section);
    }
    return section;
  }

  /** Whether the process is gone. The map itself is in the runtime's library. */
  public boolean isUnreadable() {
    return memory.bytes(top, 1) == null;
  }

  private long find(long pc) {
    long node = top;
    for (int shift = TOP_SHIFT; shift >= LEAF_SHIFT && node != 0; shift -= Byte.SIZE) {
      node = memory.word(node + (pc >>> shift & 0xff) * Long.BYTES) & POINTER_MASK;
    }
    for (int i = 0; i < MAX_FRAGMENTS && node != 0; i++) {
      if (pc >= memory.word(node + fragmentBeginAt) && pc < memory.word(node + fragmentEndAt)) {
        return memory.word(node + sectionAt);
      }
      node = memory.word(node + nextAt) & POINTER_MASK;
    }
    return 0;
  }

  private Section read(long section) {
    return new Section(
        memory.word(section + beginAt),
        memory.word(section + endAt),
        (memory.s32(section + flagsAt) & IS_COLLECTIBLE) == 0,
        memory.word(section + heapAt),
        memory.word(section + moduleAt));
  }
}
