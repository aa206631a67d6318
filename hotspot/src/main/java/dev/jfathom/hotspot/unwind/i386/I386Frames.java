package dev.jfathom.hotspot.unwind.i386;

import dev.jfathom.core.arch.i386.I386;
import dev.jfathom.hotspot.unwind.FrameConventions;

/** From frame_x86.hpp and RegisterSaver in sharedRuntime_x86_32.cpp; tried on 17. */
public final class I386Frames {
  private I386Frames() {}

  public static FrameConventions of(int javaVersion) {
    return new FrameConventions(
        I386.INSTANCE,
        /* threadRegister= */ -1,
        /* methodRegister= */ I386.EBX,
        /* bytecodeRegister= */ I386.ESI,
        /* senderSpRegister= */ I386.ESI,
        /* exceptionPcRegister= */ I386.EDX,
        /* bytecodeSlot= */ javaVersion == 8 ? -7 : -8,
        // The stub's first argument.
        /* callWrapperSlot= */ 2,
        /* overlapsCaller= */ false,
        /* knownOnlyAtCalls= */ false,
        // Below the return address and fp.
        /* firstSavedSlot= */ -3,
        /* savedSlotStep= */ -1);
  }
}
