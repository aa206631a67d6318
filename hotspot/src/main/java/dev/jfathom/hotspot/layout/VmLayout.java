package dev.jfathom.hotspot.layout;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.LibrarySymbols;
import java.util.Optional;

/**
 * Everything that is looked up by name in one VM.
 *
 * @param continuationEntrySize how many bytes of a carrier's stack a ContinuationEntry takes
 * @param releaseAddress of a pointer to the VM's version text
 * @param callStubReturnAddress where a Java method that was called by the VM returns to
 */
public record VmLayout(
    CodeLayout code,
    BlobKinds blobKinds,
    NMethodLayout nmethod,
    MetadataLayout metadata,
    HeapLayout heap,
    ThreadLayout threads,
    FlagLayout flags,
    CounterLayout counters,
    LateLayouts late,
    int javaVersion,
    int continuationEntrySize,
    long releaseAddress,
    long callStubReturnAddress) {
  /** The newest release that has been tested. Support for later ones follows their source code. */
  public static final int NEWEST_TESTED = 25;

  /** The size of a ContinuationEntry in the releases before 25, which do not export it. */
  private static final int OLD_CONTINUATION_ENTRY_SIZE = 64;

  private static final int STACK_ALIGNMENT = 16;

  /**
   * Empty while the VM is starting.
   *
   * @throws SetupException if a name is missing, as it also is before the library is initialised
   */
  public static Optional<VmLayout> read(MemoryReader memory, LibrarySymbols symbols) {
    int failures = memory.failures();
    Optional<VmStructs> structs = VmStructs.read(memory, symbols);
    if (structs.isEmpty()) {
      return Optional.empty();
    }
    int version = javaVersion(structs.get(), memory);
    // An entry that could not be read would count as absent, and the version as 0.
    if (memory.failures() != failures) {
      throw new SetupException("the JVM's tables cannot be read in full");
    }
    if (version > NEWEST_TESTED) {
      Assumptions.check(structs.get());
    }
    return Optional.of(resolve(structs.get(), symbols, version));
  }

  private static VmLayout resolve(VmStructs structs, LibrarySymbols symbols, int version) {
    return new VmLayout(
        new CodeLayout(structs, symbols),
        new BlobKinds(structs),
        new NMethodLayout(structs),
        new MetadataLayout(structs, version),
        new HeapLayout(structs, version),
        new ThreadLayout(structs),
        new FlagLayout(structs),
        new CounterLayout(structs, symbols),
        new LateLayouts(structs, symbols, version),
        version,
        continuationEntrySize(structs, version),
        structs.address("Abstract_VM_Version::_s_vm_release"),
        structs.callStubReturnAddress());
  }

  /** The entry shrank in 26, so the old size is no fallback for later releases. */
  private static int continuationEntrySize(VmStructs structs, int version) {
    String type = "ContinuationEntry";
    return version > NEWEST_TESTED || structs.hasType(type)
        ? Math.ceilDiv(structs.size(type), STACK_ALIGNMENT) * STACK_ALIGNMENT
        : OLD_CONTINUATION_ENTRY_SIZE;
  }

  /** Java 8's VM reports its version as 25, so it is recognised by its single code heap. */
  private static int javaVersion(VmStructs structs, MemoryReader memory) {
    return structs.has("CodeCache::_heaps")
        ? memory.s32(structs.address("Abstract_VM_Version::_vm_major_version"))
        : 8;
  }
}
