package dev.jfathom.core.arch.x86;

/** Which general registers an instruction overwrites, as a mask by their encoding numbers. */
final class WrittenRegisters {
  private static final int RAX = 1;
  private static final int RCX = 1 << 1;
  private static final int RDX = 1 << 2;
  private static final int RBX = 1 << 3;
  private static final int RSI = 1 << 6;
  private static final int RDI = 1 << 7;
  private static final int R11 = 1 << 11;

  private WrittenRegisters() {}

  /** Leaves out what pushes, pops and transfers of control do. */
  static int by(Instruction i) {
    return switch (i.map) {
      case Instruction.ONE_BYTE_MAP -> i.opcode < 0x40 ? byArithmetic(i) : byOneByteOpcode(i);
      case Instruction.MAP_0F -> byTwoByteOpcode(i);
      case Instruction.MAP_0F38 ->
          switch (i.opcode) {
            case 0xf0, 0xf2, 0xf5, 0xf7 -> bit(i.reg); // movbe, crc32, BMI
            case 0xf1 -> i.variant == 0xf2 ? bit(i.reg) : 0; // crc32
            case 0xf3 -> bit(i.extraRegister); // blsr, blsi, blsmsk
            case 0xf6 -> bit(i.reg) | (i.isVector ? bit(i.extraRegister) : 0); // adcx, mulx
            default -> 0;
          };
      case Instruction.MAP_0F3A ->
          switch (i.opcode) {
            case 0x14, 0x15, 0x16, 0x17 -> bit(i.rm); // pextr
            case 0x61, 0x63 -> RCX; // pcmpestri, pcmpistri
            case 0xf0 -> bit(i.reg); // rorx
            default -> 0;
          };
      default -> 0;
    };
  }

  /** Add, or, adc, sbb, and, sub, xor and cmp, each in six forms. */
  private static int byArithmetic(Instruction i) {
    if (i.opcode >= 0x38) {
      return 0;
    }
    return switch (i.opcode & 7) {
      case 0, 1 -> sized(i, i.rm);
      case 2, 3 -> sized(i, i.reg);
      default -> RAX;
    };
  }

  private static int byOneByteOpcode(Instruction i) {
    int member = i.reg & 7;
    return switch (i.opcode) {
      case 0x63, 0x69, 0x6b, 0x8d -> bit(i.reg); // movsxd, imul, lea
      case 0x80, 0x81, 0x83 -> member == 7 ? 0 : sized(i, i.rm); // arithmetic; 7 is cmp
      case 0x86, 0x87 -> sized(i, i.rm) | sized(i, i.reg); // xchg
      case 0x88, 0x89, 0xc6, 0xc7 -> sized(i, i.rm); // mov
      case 0x8c -> bit(i.rm); // mov from a segment register
      case 0x8a, 0x8b -> sized(i, i.reg); // mov
      case 0x98, 0x9f, 0xa0, 0xa1, 0xcd, 0xd7 -> RAX; // cdqe, lahf, mov, int, xlat
      case 0x99 -> RDX; // cqo
      case 0xa4, 0xa5, 0xa6, 0xa7, 0xaa, 0xab, 0xae, 0xaf -> RCX | RSI | RDI; // strings
      case 0xac, 0xad -> RAX | RSI; // lods
      case 0xc0, 0xc1, 0xd0, 0xd1, 0xd2, 0xd3, 0xfe, 0xff -> sized(i, i.rm); // shifts, inc, dec
      case 0xf6, 0xf7 -> member < 2 ? 0 : member < 4 ? sized(i, i.rm) : RAX | RDX; // neg, mul, div
      default ->
          switch (i.opcode & 0xf8) {
            case 0x40, 0x48 -> bit(i.opcodeRegister()); // inc, dec
            case 0x90 -> i.opcodeRegister() == 0 ? 0 : RAX | bit(i.opcodeRegister()); // nop, xchg
            case 0xb0 -> byteRegister(i, i.opcodeRegister()); // mov
            case 0xb8 -> bit(i.opcodeRegister()); // mov
            default -> 0;
          };
    };
  }

  private static int byTwoByteOpcode(Instruction i) {
    return switch (i.opcode) {
      case 0x05 -> RAX | RCX | R11; // syscall
      case 0x2c, 0x2d, 0x50, 0xc5, 0xd7 -> bit(i.reg); // from vector registers
      case 0x31 -> RAX | RDX; // rdtsc
      case 0x7e -> i.variant == 0xf3 ? 0 : bit(i.rm); // movd, movq
      case 0xa2 -> RAX | RBX | RCX | RDX; // cpuid
      case 0xa4, 0xa5, 0xab, 0xac, 0xad, 0xb3, 0xbb -> bit(i.rm); // shld, shrd, bts, btr, btc
      case 0xba -> (i.reg & 7) == 4 ? 0 : bit(i.rm); // the same with an immediate; 4 is bt
      case 0xaf, 0xb6, 0xb7, 0xb8, 0xbc, 0xbd, 0xbe, 0xbf -> bit(i.reg); // imul, movzx, counts
      case 0xb0, 0xb1 -> RAX | sized(i, i.rm); // cmpxchg
      case 0xc0, 0xc1 -> sized(i, i.rm) | sized(i, i.reg); // xadd
      default -> {
        if (i.isVector) {
          yield i.opcode == 0x93 ? bit(i.reg) : 0; // kmov
        }
        yield switch (i.opcode & 0xf8) {
          case 0x40, 0x48 -> bit(i.reg); // cmov
          case 0x90, 0x98 -> byteRegister(i, i.rm); // setcc
          case 0xc8 -> bit(i.opcodeRegister()); // bswap
          default -> 0;
        };
      }
    };
  }

  /** For the pairs of opcodes in which the even one works on a byte. */
  private static int sized(Instruction i, int register) {
    return (i.opcode & 1) == 0 ? byteRegister(i, register) : bit(register);
  }

  /** Without REX, byte registers 4 to 7 are the second bytes of registers 0 to 3. */
  private static int byteRegister(Instruction i, int register) {
    return bit(!i.hasRex && register >= 4 ? register - 4 : register);
  }

  private static int bit(int register) {
    return register == Instruction.NO_REGISTER ? 0 : 1 << register;
  }
}
