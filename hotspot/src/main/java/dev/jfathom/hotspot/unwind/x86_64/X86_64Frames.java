package dev.jfathom.hotspot.unwind.x86_64;

import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.hotspot.unwind.FrameConventions;

/** From frame_x86.hpp and RegisterSaver in sharedRuntime_x86_64.cpp, 8 to 25. */
public final class X86_64Frames {
  private X86_64Frames() {}

  public static FrameConventions of(int javaVersion) {
    return new FrameConventions(
        X86_64.INSTANCE,
        /* threadRegister= */ X86_64.R15,
        /* methodRegister= */ X86_64.RBX,
        /* bytecodeRegister= */ X86_64.R13,
        /* senderSpRegister= */ X86_64.R13,
        /* exceptionPcRegister= */ X86_64.RDX,
        /* bytecodeSlot= */ javaVersion == 8 ? -7 : -8,
        /* callWrapperSlot= */ -6,
        /* overlapsCaller= */ false,
        /* knownOnlyAtCalls= */ false,
        // Below the return address, fp, the flags and a word for alignment.
        /* firstSavedSlot= */ -5,
        /* savedSlotStep= */ -1);
  }
}
