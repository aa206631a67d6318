package dev.jfathom.linux.bpf;

import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;

/** A BPF ring buffer that is mapped into our memory. */
final class BpfRing implements AutoCloseable {
  final BpfObject map;
  final RingRecords records;

  private final NativeBuffer consumerPage;

  /**
   * The producer's page and then the data. The kernel offers the data twice in a row, but a second
   * mapping would count towards our resident memory.
   */
  private final NativeBuffer mapped;

  /** The size is a power of two, of at least a page. */
  BpfRing(int size) throws BpfException {
    map = BpfObject.ring(size);
    NativeBuffer first = null;
    try {
      first = map.mapMemory(0, Syscall.PAGE_SIZE, true);
      mapped = map.mapMemory(Syscall.PAGE_SIZE, Syscall.PAGE_SIZE + size, false);
    } catch (BpfException refusal) {
      if (first != null) {
        BpfObject.unmap(first);
      }
      map.close();
      throw refusal;
    }
    consumerPage = first;
    records = new RingRecords(consumerPage.bytes(), mapped.bytes(), size);
  }

  @Override
  public void close() {
    BpfObject.unmap(mapped);
    BpfObject.unmap(consumerPage);
    map.close();
  }
}
