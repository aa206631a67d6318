package dev.jfathom.hotspot.unwind.aarch64;

import dev.jfathom.core.arch.aarch64.Aarch64;
import dev.jfathom.hotspot.unwind.FrameConventions;

/** From frame_aarch64.hpp and RegisterSaver in sharedRuntime_aarch64.cpp, 8 to 25. */
public final class Aarch64Frames {
  private Aarch64Frames() {}

  public static FrameConventions of(int javaVersion) {
    return new FrameConventions(
        Aarch64.INSTANCE,
        /* threadRegister= */ 28,
        /* methodRegister= */ 12,
        /* bytecodeRegister= */ 22,
        /* senderSpRegister= */ javaVersion < 20 ? 13 : 19,
        /* exceptionPcRegister= */ 3,
        /* bytecodeSlot= */ javaVersion == 8 ? -7 : -9,
        /* callWrapperSlot= */ -8,
        /* overlapsCaller= */ true,
        /* knownOnlyAtCalls= */ false,
        // x0 to x29, below the saved fp and lr.
        /* firstSavedSlot= */ -32,
        /* savedSlotStep= */ 1);
  }
}
