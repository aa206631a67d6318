package dev.jfathom.elf.cfi;

import static dev.jfathom.core.arch.arm32.Arm32.LR;
import static dev.jfathom.core.arch.arm32.Arm32.PC;
import static dev.jfathom.core.arch.arm32.Arm32.SP;

import dev.jfathom.elf.cfi.UnwindRule.Kind;
import dev.jfathom.elf.cfi.UnwindRule.Restore;
import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ByteReader;
import dev.jfathom.elf.file.MalformedElfException;
import java.util.Map;
import java.util.TreeMap;

/** Turns unwind instructions (the ARM exception handling ABI, 10.3) into a rule. */
final class ArmProgram {
  // The high halves of opcodes.
  private static final int POP_MASK = 0x8;
  private static final int SP_FROM_REGISTER = 0x9;
  private static final int POP_RANGE = 0xa;
  private static final int POP_DOUBLES_FROM_D8 = 0xd;

  private static final int FINISH = 0xb0;
  private static final int POP_ARGUMENTS = 0xb1;
  private static final int ADD_MUCH = 0xb2;
  private static final int POP_DOUBLES_PADDED = 0xb3;
  private static final int POP_DOUBLES_FROM_D8_PADDED = 0xb8;
  private static final int POP_HIGH_DOUBLES = 0xc8;
  private static final int POP_DOUBLES = 0xc9;

  private static final int SUBTRACT = 0x40;
  private static final int MUCH = 0x204;
  private static final int R4 = 4;

  private final ByteReader in;
  private final Map<Integer, Recovery> popped = new TreeMap<>();

  // The stack pointer as the instructions have moved it so far.
  private int base = SP;
  private long offset;

  private ArmProgram(ByteRange instructions) {
    in = new ByteReader(instructions, 0);
  }

  static UnwindRule run(ByteRange instructions) {
    return new ArmProgram(instructions).run();
  }

  private UnwindRule run() {
    for (int opcode = next(); opcode != FINISH; opcode = next()) {
      if (popped.containsKey(SP)) {
        throw new MalformedElfException("an unwind instruction after sp was popped");
      }
      execute(opcode);
    }
    // Only a signal frame has both pc and lr on the stack.
    Kind kind = popped.containsKey(PC) && popped.containsKey(LR) ? Kind.SIGNAL : Kind.AT_CALLS;
    Recovery returnAddress =
        popped.getOrDefault(PC, popped.getOrDefault(LR, Recovery.value(LR, 0)));
    popped.remove(PC);
    return new UnwindRule(
        Recovery.value(base, offset),
        returnAddress,
        popped.entrySet().stream().map(e -> new Restore(e.getKey(), e.getValue())).toList(),
        kind);
  }

  private int next() {
    return in.hasMore() ? in.u8() : FINISH;
  }

  private void execute(int opcode) {
    int low = opcode & 0xf;
    switch (opcode >> 4) {
      case 0, 1, 2, 3 -> offset += (opcode + 1L) * Integer.BYTES;
      case 4, 5, 6, 7 -> offset -= (opcode - SUBTRACT + 1L) * Integer.BYTES;
      case POP_MASK -> pop((low << Byte.SIZE | in.u8()) << R4);
      case SP_FROM_REGISTER -> {
        if (low == SP || low == PC || popped.containsKey(low)) {
          throw new MalformedElfException("sp comes from an unusable register");
        }
        base = low;
        offset = 0;
      }
      case POP_RANGE -> pop(((2 << (low & 7)) - 1) << R4 | (low >> 3) << LR);
      default -> executeRare(opcode);
    }
  }

  private void executeRare(int opcode) {
    switch (opcode) {
      case POP_ARGUMENTS -> pop(in.u8() & 0xf);
      case ADD_MUCH -> offset += MUCH + in.uleb() * Integer.BYTES;
      case POP_DOUBLES_PADDED -> offset += doubles(in.u8() & 0xf) + Integer.BYTES;
      case POP_HIGH_DOUBLES, POP_DOUBLES -> offset += doubles(in.u8() & 0xf);
      default -> {
        if ((opcode & ~7) == POP_DOUBLES_FROM_D8_PADDED) {
          offset += doubles(opcode & 7) + Integer.BYTES;
        } else if ((opcode & ~7) == POP_DOUBLES_FROM_D8 << 4) {
          offset += doubles(opcode & 7);
        } else {
          throw new MalformedElfException("unknown unwind instruction");
        }
      }
    }
  }

  private void pop(int mask) {
    if (mask == 0) {
      throw new MalformedElfException("the code refuses to be unwound");
    }
    for (int left = mask; left != 0; left &= left - 1) {
      popped.put(Integer.numberOfTrailingZeros(left), new Recovery(base, offset, null, true));
      offset += Integer.BYTES;
    }
  }

  private static long doubles(int countLessOne) {
    return (countLessOne + 1L) * Double.BYTES;
  }
}
