package dev.jfathom.hotspot.code;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.CodeLayout;
import java.util.ArrayList;
import java.util.List;

/**
 * Names the single stubs that share a blob, such as {@code jbyte_disjoint_arraycopy}, from the VM's
 * list of StubCodeDesc (stubCodeGenerator.hpp). VMStructs does not describe the list, so an entry
 * is used only if its range lies in the blob:
 *
 * <pre>
 * | next | group | name | index, in 8 only | begin | end |
 * </pre>
 */
public final class StubNames {
  private static final int NAME_WORD = 2;
  private static final int BEGIN_WORD = 3;
  private static final int MAX_STUBS = 4096;

  private static final long NOT_LOOKED_UP = -1;

  private record Stub(long begin, long end, long name) {}

  private final MemoryReader memory;
  private final CodeLayout layout;
  private final CodeCache codeCache;
  private final List<Stub> stubs = new ArrayList<>();
  private long listAddress = NOT_LOOKED_UP;
  private long newestRead;

  public StubNames(MemoryReader memory, CodeLayout layout, CodeCache codeCache) {
    this.memory = memory;
    this.layout = layout;
    this.codeCache = codeCache;
  }

  /** The name of the stub at an address, or else its blob's. */
  public String nameAt(CodeBlob blob, long address) {
    if (!blob.name().startsWith("StubRoutines")) {
      return blob.name();
    }
    readNewStubs();
    for (Stub stub : stubs) {
      if (address >= stub.begin() && address < stub.end() && blob.contains(stub.begin())) {
        String name = memory.string(stub.name(), CodeBlob.MAX_NAME_LENGTH);
        return name == null ? blob.name() : StubSpelling.usual(name);
      }
    }
    return blob.name();
  }

  /**
   * Reads the entries that were added since the last call. The newest is first, and has no end yet
   * while its stub is being generated.
   */
  private void readNewStubs() {
    if (listAddress == NOT_LOOKED_UP) {
      listAddress = layout.findStubList();
    }
    long newest = memory.word(listAddress);
    if (newest == newestRead) {
      return;
    }
    stubs.clear();
    int failures = memory.failures();
    for (long entry = newest; entry != 0 && stubs.size() < MAX_STUBS; entry = memory.word(entry)) {
      int begin = codeCache.contains(word(entry, BEGIN_WORD)) ? BEGIN_WORD : BEGIN_WORD + 1;
      stubs.add(new Stub(word(entry, begin), word(entry, begin + 1), word(entry, NAME_WORD)));
    }
    newestRead =
        memory.failures() != failures || stubs.isEmpty() || stubs.getFirst().end() == 0
            ? 0
            : newest;
  }

  private long word(long entry, int index) {
    return memory.word(entry + (long) index * memory.wordSize());
  }
}
