package dev.jfathom.core.arch.arm32;

import java.util.List;
import java.util.stream.IntStream;

/** What an ARM or Thumb instruction does to the general registers, ignoring its condition. */
sealed interface Instruction {
  Instruction NOTHING = new Other(0);

  /** The registers that it changes, as a mask. */
  int written();

  /** Adds a constant to a register. Also represents a move, and a jump to a register. */
  record Add(int target, int source, int addend) implements Instruction {
    @Override
    public int written() {
      return 1 << target;
    }
  }

  /**
   * Loads or stores whole registers, at rising addresses.
   *
   * @param offset of the first from the base
   * @param step is added to the base afterwards
   */
  record Transfer(boolean loads, List<Integer> registers, int base, int offset, int step)
      implements Instruction {
    /** A transfer with offset, pre-indexed or post-indexed addressing. */
    static Transfer indexed(
        boolean loads,
        List<Integer> registers,
        int base,
        int distance,
        boolean before,
        boolean writesBack) {
      return new Transfer(loads, registers, base, before ? distance : 0, writesBack ? distance : 0);
    }

    /** An ldm or stm. A push goes down, and starts before the base. */
    static Transfer multiple(
        boolean loads, int mask, int base, boolean up, boolean before, boolean writesBack) {
      List<Integer> registers =
          IntStream.rangeClosed(0, Arm32.PC).filter(r -> (mask >> r & 1) != 0).boxed().toList();
      int size = registers.size() * Integer.BYTES;
      int offset = (up ? 0 : -size) + (up == before ? Integer.BYTES : 0);
      return new Transfer(loads, registers, base, offset, writesBack ? (up ? size : -size) : 0);
    }

    boolean isPush() {
      return !loads && base == Arm32.SP && step < 0;
    }

    @Override
    public int written() {
      int written = step == 0 ? 0 : 1 << base;
      for (int register : registers) {
        written |= loads ? 1 << register : 0;
      }
      return written;
    }
  }

  /** The distance counts from the instruction's own pc. */
  record Branch(int distance, boolean conditional) implements Instruction {
    @Override
    public int written() {
      return 1 << Arm32.PC;
    }
  }

  record Call() implements Instruction {
    @Override
    public int written() {
      return 1 << Arm32.LR;
    }
  }

  /** Undefined, a breakpoint, or unreadable. */
  record Trap() implements Instruction {
    @Override
    public int written() {
      return 0;
    }
  }

  /** Makes the next Thumb instructions conditional. */
  record IfThen(int count) implements Instruction {
    @Override
    public int written() {
      return 0;
    }
  }

  /** Any other instruction. The registers that it writes become unknown. */
  record Other(int written) implements Instruction {}
}
