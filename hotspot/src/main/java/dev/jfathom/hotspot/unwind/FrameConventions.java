package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.arch.aarch64.Aarch64;
import dev.jfathom.core.arch.arm32.Arm32;
import dev.jfathom.core.arch.i386.I386;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.hotspot.unwind.aarch64.Aarch64Frames;
import dev.jfathom.hotspot.unwind.arm32.Arm32Frames;
import dev.jfathom.hotspot.unwind.i386.I386Frames;
import dev.jfathom.hotspot.unwind.x86_64.X86_64Frames;

/**
 * The registers and frame slots that HotSpot's generated code uses on one CPU (frame_x86.hpp and
 * its siblings); the VM exports few of them. Slots count words from fp. An interpreted frame:
 *
 * <pre>
 *  1  return address
 *  0  caller's fp
 * -1  caller's sp, which is not just above: adapters and locals lie between
 * -2  last sp, while a Java method is being called; else 0
 * -3  Method
 *     ...
 *     locals
 *     bytecode pointer, as of the last call
 *     the newest monitor
 * </pre>
 *
 * @param threadRegister has the JavaThread in all generated code; negative where that is not used
 * @param senderSpRegister carries the caller's sp into the interpreter and through adapters
 * @param exceptionPcRegister carries the return address while an exception is passed to a caller
 * @param callWrapperSlot in the call stub's frame, points to the VM's JavaCallWrapper
 * @param overlapsCaller whether an interpreted frame is built in the unused part of an interpreted
 *     caller's, whose sp can then lie below it
 * @param knownOnlyAtCalls whether a thread that runs generated code is refused
 * @param firstSavedSlot where a blob that saves all registers has the first, from its caller's sp
 * @param savedSlotStep from each of those to the next
 */
public record FrameConventions(
    Architecture cpu,
    int threadRegister,
    int methodRegister,
    int bytecodeRegister,
    int senderSpRegister,
    int exceptionPcRegister,
    int bytecodeSlot,
    int callWrapperSlot,
    boolean overlapsCaller,
    boolean knownOnlyAtCalls,
    int firstSavedSlot,
    int savedSlotStep) {
  static final int RETURN_ADDRESS_SLOT = 1;
  static final int SENDER_SP_SLOT = -1;
  static final int LAST_SP_SLOT = -2;
  static final int METHOD_SLOT = -3;

  public static FrameConventions of(Architecture cpu, int javaVersion) {
    if (cpu == X86_64.INSTANCE) {
      return X86_64Frames.of(javaVersion);
    }
    if (cpu == Aarch64.INSTANCE) {
      return Aarch64Frames.of(javaVersion);
    }
    if (cpu == I386.INSTANCE) {
      return I386Frames.of(javaVersion);
    }
    if (cpu == Arm32.INSTANCE) {
      return Arm32Frames.of();
    }
    throw new IllegalArgumentException("HotSpot's frames are not known for " + cpu);
  }

  int localsSlot() {
    return bytecodeSlot + 1;
  }

  /** The slot of a saved register, given the number that instructions use for it. */
  int savedRegisterSlot(int number) {
    return firstSavedSlot + number * savedSlotStep;
  }

  /** The monitors lie below this slot, which says where the newest is. */
  int monitorsSlot() {
    return bytecodeSlot - 1;
  }

  /**
   * The frame that a JavaFrameAnchor points to. The anchor's pc can be anywhere in the frame's
   * code, so the return address just below sp is used instead, unless the CPU has a link register
   * and the anchor has a pc.
   */
  public void anchoredFrame(StackSnapshot snapshot, long sp, long fp, long pc, Registers into) {
    into.reset(cpu);
    into.setPc(cpu.linkRegister() >= 0 && pc != 0 ? pc : snapshot.word(sp - cpu.wordSize()));
    into.setSp(sp);
    into.setFp(fp);
  }

  /** The registers at the first instruction of the function that an anchored frame has called. */
  public void calleeOfAnchor(long sp, long fp, long pc, Registers into) {
    into.setFp(fp);
    if (cpu.linkRegister() >= 0) {
      into.setSp(sp);
      into.set(cpu.linkRegister(), pc);
    } else {
      into.setSp(sp - cpu.wordSize());
    }
  }
}
