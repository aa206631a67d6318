package dev.jfathom.coreclr.code;

import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.coreclr.layout.Layout;
import java.util.stream.Stream;

/**
 * Tells quickly compiled code from optimised code. A method's first code is quick if the method can
 * be compiled again. Each later version is on a list, with its tier (vm/codeversion.h).
 */
final class Tiers {
  private static final int CAN_BE_RECOMPILED = 0x8000;
  private static final int TIER_0 = 0;
  private static final int TIER_0_INSTRUMENTED = 4;
  private static final int MAX_VERSIONS = 256;
  private static final int MAX_PROBES = 256;

  private final MemoryReader memory;
  private final Layout layout;
  private final int flagsAt;
  private final int tierAt;

  Tiers(MemoryReader memory, Layout layout) {
    this.memory = memory;
    this.layout = layout;
    flagsAt = layout.offset("MethodDesc.Flags3AndTokenRemainder");
    boolean isKnown =
        layout.has("AppDomain.VersioningStates")
            || Stream.of(
                    "MethodDesc.CodeData",
                    "MethodDescCodeData.VersioningState",
                    "MethodDescVersioningState.NativeCodeVersionNode",
                    "NativeCodeVersionNode.NativeCode",
                    "NativeCodeVersionNode.Next")
                .allMatch(layout::has);
    tierAt = isKnown ? layout.optional("NativeCodeVersionNode.OptimizationTier") : Layout.ABSENT;
  }

  /** The tier of the code that starts at an address. */
  FrameKind of(long method, long start) {
    if ((memory.u16(method + flagsAt) & CAN_BE_RECOMPILED) == 0) {
      return FrameKind.COMPILED;
    }
    if (tierAt == Layout.ABSENT) {
      return FrameKind.UNKNOWN_TIER;
    }
    long version = follow(stateOf(method), "MethodDescVersioningState.NativeCodeVersionNode");
    for (int i = 0; i < MAX_VERSIONS && version != 0; i++) {
      if (follow(version, "NativeCodeVersionNode.NativeCode") == start) {
        int tier = memory.s32(version + tierAt);
        return tier == TIER_0 || tier == TIER_0_INSTRUMENTED
            ? FrameKind.BASELINE
            : FrameKind.COMPILED;
      }
      version = follow(version, "NativeCodeVersionNode.Next");
    }
    return FrameKind.BASELINE;
  }

  private long stateOf(long method) {
    return layout.has("AppDomain.VersioningStates")
        ? lookUpState(method)
        : follow(follow(method, "MethodDesc.CodeData"), "MethodDescCodeData.VersioningState");
  }

  /**
   * Release 8 keeps the states in a table with double hashing (inc/shash.h): a pointer to its
   * entries, and their number. A state starts with its method.
   */
  private long lookUpState(long method) {
    long table =
        memory.word(layout.value("AppDomain")) + layout.offset("AppDomain.VersioningStates");
    long size = memory.unsigned(table + Long.BYTES, Integer.BYTES);
    long hash = Integer.toUnsignedLong((int) method);
    for (int probe = 0; size > 1 && probe < MAX_PROBES; probe++) {
      long index = (hash + probe * (hash % (size - 1) + 1)) % size;
      long state = memory.word(memory.word(table) + index * Long.BYTES);
      if (state == 0 || (state != -1 && memory.word(state) == method)) {
        return state;
      }
    }
    return 0;
  }

  private long follow(long structure, String field) {
    return structure == 0 ? 0 : memory.word(structure + layout.offset(field));
  }
}
