package dev.jfathom.core.arch.aarch64;

import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.Memory;

/** Finds where direct calls lead. */
public final class Calls {
  private static final int BTI_C = 0xd503245f;
  private static final int PAGE_BITS = 12;

  /** The first of x16 and x17, the two registers that the ABI leaves to the linker. */
  private static final int IP0 = 16;

  private static final int MAX_HOPS = 4;

  private Calls() {}

  /** The slot that the PLT entry at an address jumps through; 0 if no entry starts there. */
  public static long slotOfPltEntry(Memory code, long address) {
    long start = pastLandingPad(code, address);
    Instruction page = Instruction.at(code, start);
    Instruction load = Instruction.at(code, start + Instruction.SIZE);
    boolean isEntry =
        page.takesAddress() && page.rd() == IP0 && load.loadsWord() && load.rn() == IP0;
    return isEntry
        ? (((start >>> PAGE_BITS) + page.addressOffset()) << PAGE_BITS) + load.wordOffset()
        : 0;
  }

  /** The target of a bl, followed through PLT entries and jumps; 0 if there is no bl there. */
  static long target(Memory code, long address) {
    Instruction call = Instruction.at(code, address);
    long target = call.isDirectCall() ? address + call.branchOffset() : 0;
    for (int hop = 0; target != 0 && hop < MAX_HOPS; hop++) {
      long start = pastLandingPad(code, target);
      Instruction first = Instruction.at(code, start);
      long slot = slotOfPltEntry(code, target);
      byte[] word = new byte[Long.BYTES];
      if (first.isDirectJump()) {
        target = start + first.branchOffset();
      } else if (slot != 0) {
        target = code.read(slot, word, 0, word.length) == word.length ? Bytes.s64(word, 0) : 0;
      } else {
        break;
      }
    }
    return target;
  }

  private static long pastLandingPad(Memory code, long address) {
    return Instruction.at(code, address).bits() == BTI_C ? address + Instruction.SIZE : address;
  }
}
