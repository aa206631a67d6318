package dev.jfathom.hotspot.unwind.arm32;

import dev.jfathom.core.arch.arm32.Arm32;
import dev.jfathom.hotspot.unwind.FrameConventions;

/** From frame_arm.hpp, register_arm.hpp and RegisterSaver in sharedRuntime_arm.cpp; tried on 17. */
public final class Arm32Frames {
  private Arm32Frames() {}

  public static FrameConventions of() {
    return new FrameConventions(
        Arm32.INSTANCE,
        /* threadRegister= */ -1,
        /* methodRegister= */ 9,
        /* bytecodeRegister= */ 7,
        /* senderSpRegister= */ 4,
        /* exceptionPcRegister= */ 5,
        /* bytecodeSlot= */ -8,
        /* callWrapperSlot= */ 0,
        /* overlapsCaller= */ false,
        /* knownOnlyAtCalls= */ true,
        /* firstSavedSlot= */ -14,
        /* savedSlotStep= */ 1);
  }
}
