package dev.jfathom.hotspot.layout;

import dev.jfathom.core.memory.MemoryReader;
import java.util.HashMap;
import java.util.Map;

/**
 * The kinds of blob that the unwinder knows by name (codeBlob.hpp). A blob that the VM loads from
 * its AOT cache has another name than one that it generates, but the same kind.
 */
public final class BlobKinds {
  private static final String KIND = "CodeBlob::_kind";

  private static final Map<String, String> GENERATED_NAMES =
      Map.of(
          "Adapter", "I2C/C2I adapters",
          "Deoptimization", "DeoptimizationBlob",
          "UncommonTrap", "UncommonTrapBlob",
          "Exception", "ExceptionBlob",
          "Safepoint", "SafepointBlob");

  private static final long ABSENT = -1;

  private final int kindOffset;

  /** The name for each kind. Empty before JDK 25, which has the first AOT cache with code in it. */
  private final Map<Long, String> names = new HashMap<>();

  BlobKinds(VmStructs structs) {
    kindOffset = structs.has(KIND) ? structs.offset(KIND) : 0;
    if (structs.has(KIND)) {
      GENERATED_NAMES.forEach(
          (kind, name) -> names.put(structs.constant("CodeBlobKind::" + kind, ABSENT), name));
      names.remove(ABSENT);
    }
  }

  /** The name that the VM gives to generated blobs of this kind, or else the blob's own name. */
  public String nameOf(MemoryReader memory, long blob, String ownName) {
    return names.isEmpty()
        ? ownName
        : names.getOrDefault((long) memory.u8(blob + kindOffset), ownName);
  }
}
