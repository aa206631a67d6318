package dev.jfathom.hotspot;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.heap.GenerationalZgc;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.heap.PointerFormat;
import dev.jfathom.hotspot.heap.Relocation;
import dev.jfathom.hotspot.heap.SingleZgc;
import dev.jfathom.hotspot.layout.VmLayout;
import dev.jfathom.hotspot.meta.ClassFields;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** The -XX flags of one VM, and the reader of its heap that they call for. */
final class VmFlags {
  private static final String DEBUG_NON_SAFEPOINTS = "DebugNonSafepoints";
  private static final String COMPRESSED_OOPS = "UseCompressedOops";
  private static final String COMPRESSED_CLASSES = "UseCompressedClassPointers";
  private static final String COMPACT_HEADERS = "UseCompactObjectHeaders";
  private static final String ZGC = "UseZGC";
  private static final String SHENANDOAH = "UseShenandoahGC";
  private static final String GENERATIONAL_ZGC = "ZGenerational";
  private static final Set<String> WANTED =
      Set.of(
          DEBUG_NON_SAFEPOINTS,
          COMPRESSED_OOPS,
          COMPRESSED_CLASSES,
          COMPACT_HEADERS,
          ZGC,
          SHENANDOAH,
          GENERATIONAL_ZGC);

  private final MemoryReader memory;
  private final VmLayout layout;
  private final Map<String, Long> addresses;

  VmFlags(MemoryReader memory, VmLayout layout) {
    this.memory = memory;
    this.layout = layout;
    addresses = layout.flags().find(memory, WANTED);
  }

  boolean debugNonSafepoints() {
    return isOn(DEBUG_NON_SAFEPOINTS, false);
  }

  OptionalLong debugNonSafepointsAddress() {
    Long address = addresses.get(DEBUG_NON_SAFEPOINTS);
    return address == null ? OptionalLong.empty() : OptionalLong.of(address);
  }

  JavaHeap heapIn(MemoryReader reader) {
    PointerFormat format =
        new PointerFormat(
            isOn(COMPRESSED_OOPS, false),
            isOn(COMPRESSED_CLASSES, false),
            isOn(COMPACT_HEADERS, false));
    ClassFields fields = new ClassFields(reader, layout.metadata());
    return new JavaHeap(reader, layout.heap(), format, relocationIn(reader), fields);
  }

  private Relocation relocationIn(MemoryReader reader) {
    if (!isOn(ZGC, false)) {
      return isOn(SHENANDOAH, false) ? Relocation.byHeaders(reader) : Relocation.NONE;
    }
    // Where a flag is gone, what it chose has become the only way.
    boolean generational = layout.heap().hasGenerationalZgc && isOn(GENERATIONAL_ZGC, true);
    return layout
        .late()
        .zgc(generational)
        .map(zgc -> generational ? new GenerationalZgc(reader, zgc) : new SingleZgc(reader, zgc))
        .orElse(Relocation.NONE);
  }

  private boolean isOn(String flag, boolean ifAbsent) {
    Long address = addresses.get(flag);
    return address == null ? ifAbsent : memory.u8(address) != 0;
  }
}
