package dev.jfathom.hotspot.layout;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.memory.MemoryReader;
import java.util.Optional;

/**
 * Everything that is looked up by name in one VM.
 *
 * @param releaseAddress of a pointer to the VM's version text
 * @param callStubReturnAddress where a Java method that was called by the VM returns to
 */
public record VmLayout(
    CodeLayout code,
    NMethodLayout nmethod,
    MetadataLayout metadata,
    HeapLayout heap,
    ThreadLayout threads,
    FlagLayout flags,
    CounterLayout counters,
    LateLayouts late,
    int javaVersion,
    long releaseAddress,
    long callStubReturnAddress) {
  /**
   * Empty while the VM is starting.
   *
   * @throws SetupException if a name is missing, as it also is before the library is initialised
   */
  public static Optional<VmLayout> read(MemoryReader memory, VmSymbols symbols) {
    return VmStructs.read(memory, symbols).map(structs -> resolve(structs, memory, symbols));
  }

  private static VmLayout resolve(VmStructs structs, MemoryReader memory, VmSymbols symbols) {
    int version = javaVersion(structs, memory);
    return new VmLayout(
        new CodeLayout(structs, symbols),
        new NMethodLayout(structs),
        new MetadataLayout(structs, version),
        new HeapLayout(structs),
        new ThreadLayout(structs),
        new FlagLayout(structs),
        new CounterLayout(structs, symbols),
        new LateLayouts(structs, symbols, version),
        version,
        structs.address("Abstract_VM_Version::_s_vm_release"),
        structs.callStubReturnAddress());
  }

  /** The VM of Java 8 calls itself 25. */
  private static int javaVersion(VmStructs structs, MemoryReader memory) {
    return structs.has("CodeCache::_heaps")
        ? memory.s32(structs.address("Abstract_VM_Version::_vm_major_version"))
        : 8;
  }
}
