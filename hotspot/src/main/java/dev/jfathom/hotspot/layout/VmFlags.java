package dev.jfathom.hotspot.layout;

import dev.jfathom.core.memory.MemoryReader;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** The -XX flags that matter here. Each is read when it is asked for. */
public final class VmFlags {
  private static final String DEBUG_NON_SAFEPOINTS = "DebugNonSafepoints";
  private static final String COMPRESSED_OOPS = "UseCompressedOops";
  private static final String COMPRESSED_CLASSES = "UseCompressedClassPointers";
  private static final String COMPACT_HEADERS = "UseCompactObjectHeaders";
  private static final String MONITOR_TABLE = "UseObjectMonitorTable";
  private static final String ZGC = "UseZGC";
  private static final String SHENANDOAH = "UseShenandoahGC";
  private static final String GENERATIONAL_ZGC = "ZGenerational";
  private static final String TLABS = "UseTLAB";
  private static final String OBJECT_ALIGNMENT = "ObjectAlignmentInBytes";
  private static final Set<String> WANTED =
      Set.of(
          TLABS,
          OBJECT_ALIGNMENT,
          DEBUG_NON_SAFEPOINTS,
          COMPRESSED_OOPS,
          COMPRESSED_CLASSES,
          COMPACT_HEADERS,
          MONITOR_TABLE,
          ZGC,
          SHENANDOAH,
          GENERATIONAL_ZGC);

  private final MemoryReader memory;
  private final Map<String, Long> addresses;

  public VmFlags(MemoryReader memory, FlagLayout layout) {
    this.memory = memory;
    addresses = layout.find(memory, WANTED);
  }

  public boolean debugNonSafepoints() {
    return isOn(DEBUG_NON_SAFEPOINTS, false);
  }

  public OptionalLong debugNonSafepointsAddress() {
    Long address = addresses.get(DEBUG_NON_SAFEPOINTS);
    return address == null ? OptionalLong.empty() : OptionalLong.of(address);
  }

  public boolean compressedOops() {
    return isOn(COMPRESSED_OOPS, false);
  }

  public boolean compressedClasses() {
    return isOn(COMPRESSED_CLASSES, false);
  }

  public boolean compactHeaders() {
    return isOn(COMPACT_HEADERS, false);
  }

  /**
   * Whether monitors are kept in a table. Compact headers always use the table, whatever its own
   * flag says.
   */
  public boolean monitorTable() {
    return compactHeaders() || isOn(MONITOR_TABLE, false);
  }

  public boolean usesTlabs() {
    return isOn(TLABS, true);
  }

  /** The alignment of objects in bytes. A 32-bit VM has no flag for it. */
  public int objectAlignment() {
    Long address = addresses.get(OBJECT_ALIGNMENT);
    return address == null ? Long.BYTES : Math.max(Long.BYTES, memory.s32(address));
  }

  public boolean usesShenandoah() {
    return isOn(SHENANDOAH, false);
  }

  public boolean usesZgc() {
    return isOn(ZGC, false);
  }

  /** Only for a VM that has generational ZGC. If the flag is gone, that is the only ZGC. */
  public boolean prefersGenerationalZgc() {
    return isOn(GENERATIONAL_ZGC, true);
  }

  private boolean isOn(String flag, boolean ifAbsent) {
    Long address = addresses.get(flag);
    return address == null ? ifAbsent : memory.u8(address) != 0;
  }
}
