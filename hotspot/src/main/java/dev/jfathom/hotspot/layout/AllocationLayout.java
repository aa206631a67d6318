package dev.jfathom.hotspot.layout;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.LibrarySymbols;
import java.util.Optional;

/**
 * A thread's own count of allocated bytes, to which each TLAB is added when it is retired.
 *
 * @param endedCountAddress of the sum over all threads that have ended; 0 if this VM keeps none
 */
public record AllocationLayout(
    Field counted, int tlab, Field tlabStart, Field tlabTop, long endedCountAddress) {
  private static final String ENDED_COUNT = "_ZN13ThreadService23_exited_allocated_bytesE";

  static Optional<AllocationLayout> find(VmStructs structs, LibrarySymbols symbols) {
    long ended = symbols.addressOf(ENDED_COUNT).orElse(0);
    Field counted = structs.fieldIfPresent("Thread::_allocated_bytes");
    Field start = structs.fieldIfPresent("ThreadLocalAllocBuffer::_start");
    Field top = structs.fieldIfPresent("ThreadLocalAllocBuffer::_top");
    return counted == null || start == null || top == null || !structs.has("Thread::_tlab")
        ? Optional.empty()
        : Optional.of(
            new AllocationLayout(counted, structs.offset("Thread::_tlab"), start, top, ended));
  }

  /**
   * The bytes that a thread has allocated. The count can be off by one TLAB while the thread is
   * switching to a new one.
   */
  public long allocatedBytes(MemoryReader memory, long thread) {
    long start = tlabStart.read(memory, thread + tlab);
    long top = tlabTop.read(memory, thread + tlab);
    return counted.read(memory, thread) + (start == 0 || top < start ? 0 : top - start);
  }
}
