package dev.jfathom.hotspot.layout;

import dev.jfathom.core.SetupException;
import java.util.Optional;

/**
 * ZGC's forwarding tables (zForwarding.hpp). In 21 to 23 the names of the collector that has one
 * generation start with X.
 */
public final class ZgcLayout {
  /** The address of a pointer to the structure whose fields point to the masks. */
  public final long globalsAddress;

  public final int offsetMask;
  public final int goodMask;

  /** With one generation, a reference that has one of these bits may be out of date. */
  public final int staleMask;

  public final long collectedHeapAddress;
  public final int heap;
  public final int heapSize;
  public final int pageAllocator;
  public final int pageTable;

  /** The table's offset in a non-generational heap. Generational ZGC exports no such offset. */
  public final int forwardingTable;

  public final int tableMap;
  public final int granuleShift;
  public final int pageStart;
  public final int alignmentShift;
  public final int entryCount;

  /** The size of a ZForwarding, which its entries follow. */
  public final int forwardingSize;

  private ZgcLayout(VmStructs structs, String z, boolean generational) {
    String globals = z + "GlobalsForVMStructs::_";
    globalsAddress = structs.address(globals + "instance_p");
    offsetMask = structs.offset(globals + z + "AddressOffsetMask");
    goodMask =
        structs.offset(globals + z + (generational ? "PointerLoad" : "Address") + "GoodMask");
    staleMask = generational ? 0 : structs.offset(globals + z + "AddressWeakBadMask");
    collectedHeapAddress = structs.address("Universe::_collectedHeap");
    heap = structs.offset(z + "CollectedHeap::_heap");
    heapSize = structs.size(z + "Heap");
    pageAllocator = structs.offset(z + "Heap::_page_allocator");
    pageTable = structs.offset(z + "Heap::_page_table");
    forwardingTable = generational ? 0 : structs.offset(z + "Heap::_forwarding_table");
    tableMap = structs.offset(z + "GranuleMapForForwarding::_map");
    granuleShift = (int) structs.constant(z + "GranuleSizeShift", 0);
    pageStart =
        structs.offset(z + "Forwarding::_virtual") + structs.offset(z + "VirtualMemory::_start");
    alignmentShift = structs.offset(z + "Forwarding::_object_alignment_shift");
    entryCount = structs.offset(z + "Forwarding::_entries");
    forwardingSize = structs.size(z + "Forwarding");
  }

  /** Empty if a name is missing, as in the experimental collector of 11. */
  static Optional<ZgcLayout> find(VmStructs structs, boolean generational) {
    String z = !generational && structs.has("XForwarding::_entries") ? "X" : "Z";
    try {
      return Optional.of(new ZgcLayout(structs, z, generational));
    } catch (SetupException missingName) {
      return Optional.empty();
    }
  }
}
