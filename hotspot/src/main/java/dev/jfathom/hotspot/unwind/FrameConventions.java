package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.walk.StackSnapshot;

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
 * -7  locals
 * -8  bytecode pointer, as of the last call * -9  the newest monitor (these three are one higher in Java 8)
 * </pre>
 *
 * @param senderSpRegister carries the caller's sp into the interpreter and through adapters
 * @param exceptionPcRegister carries the return address while an exception is passed to a caller
 * @param callWrapperSlot in the call stub's frame, points to the VM's JavaCallWrapper
 */
public record FrameConventions(
    int methodRegister,
    int bytecodeRegister,
    int senderSpRegister,
    int exceptionPcRegister,
    int bytecodeSlot,
    int callWrapperSlot) {
  static final int RETURN_ADDRESS_SLOT = 1;
  static final int SENDER_SP_SLOT = -1;
  static final int LAST_SP_SLOT = -2;
  static final int METHOD_SLOT = -3;

  /** Below the return address, fp, the flags and a word for alignment. */
  private static final int FIRST_SAVED_REGISTER_SLOT = -5;

  int localsSlot() {
    return bytecodeSlot + 1;
  }

  int fpRegister() {
    return X86_64.RBP;
  }

  /** From the number that instructions use for a register to DWARF's; -1 for no such register. */
  int registerNumbered(int number) {
    return X86_64.INSTANCE.registerNumbered(number);
  }

  /** Where a blob that saves all registers has one, in words from its caller's sp. */
  int savedRegisterSlot(int number) {
    return FIRST_SAVED_REGISTER_SLOT - number;
  }

  /** The monitors lie below this slot, which says where the newest is. */
  int monitorsSlot() {
    return bytecodeSlot - 1;
  }

  /**
   * The frame that a JavaFrameAnchor points to. Its own pc can be any in the frame's code, so the
   * return address of the call that is under way is taken instead.
   */
  public void anchoredFrame(StackSnapshot snapshot, long sp, long fp, Registers into) {
    into.setPc(snapshot.word(sp - Long.BYTES));
    into.setSp(sp);
    into.setFp(fp);
  }

  /** The sp and fp at the first instruction of the function that an anchored frame has called. */
  public void calleeOfAnchor(long sp, long fp, Registers into) {
    into.setSp(sp - Long.BYTES);
    into.setFp(fp);
  }

  public static FrameConventions of(Architecture architecture, int javaVersion) {
    if (architecture != X86_64.INSTANCE) {
      throw new IllegalArgumentException("HotSpot's frames are not known for " + architecture);
    }
    return new FrameConventions(
        X86_64.RBX, X86_64.R13, X86_64.R13, X86_64.RDX, javaVersion == 8 ? -7 : -8, -6);
  }
}
