package dev.jfathom.core.arch.x86;

import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.Memory;

/**
 * Splits one instruction of 64-bit or 32-bit mode into its fields: legacy, VEX and EVEX encodings.
 * Registers are numbered as in the encoding. Reusable.
 */
final class Instruction {
  static final int ONE_BYTE_MAP = 0;
  static final int MAP_0F = 1;
  static final int MAP_0F38 = 2;
  static final int MAP_0F3A = 3;
  static final int NO_REGISTER = -1;

  private static final int MAX_LENGTH = 15;
  private static final int SHORTEST_CALL = 2;
  private static final int DIRECT_CALL = 5;

  /**
   * The length of the longest call in bytes. Prefixes are not counted, since a call without them is
   * also a valid call.
   */
  private static final int LONGEST_CALL = 7;

  /**
   * What follows each opcode, sixteen to a row. "." nothing, "m" ModRM, "b" imm8, "w" imm16, "z"
   * imm16 or imm32, "d" rel32, "v" an immediate as wide as the operand, "q" an address, "B" and "Z"
   * ModRM and then "b" or "z", "t" the test group, "x" not an instruction, "3" nothing in 32-bit
   * mode and not an instruction in 64-bit mode.
   */
  private static final String ONE_BYTE_FORMS =
      """
      mmmmbzxxmmmmbzxx\
      mmmmbzxxmmmmbzxx\
      mmmmbzxxmmmmbzxx\
      mmmmbzxxmmmmbzxx\
      3333333333333333\
      ................\
      33xmxxxxzZbB....\
      bbbbbbbbbbbbbbbb\
      BZxBmmmmmmmmmmmm\
      ..........x.....\
      qqqq....bz......\
      bbbbbbbbvvvvvvvv\
      BBw.xxBZx.w..bx.\
      mmmmxxx.mmmmmmmm\
      bbbbbbbbddxb....\
      x.xx..tt......mm\
      """;

  private static final String TWO_BYTE_FORMS =
      """
      mmmmx.....x.xmxx\
      mmmmmmmmmmmmmmmm\
      mmmmxxxxmmmmmmmm\
      ......x.xxxxxxxx\
      mmmmmmmmmmmmmmmm\
      mmmmmmmmmmmmmmmm\
      mmmmmmmmmmmmmmmm\
      BBBBmmm.mmmmmmmm\
      dddddddddddddddd\
      mmmmmmmmmmmmmmmm\
      ...mBmxx...mBmmm\
      mmmmmmmmmmBmmmmm\
      mmBmBBBm........\
      mmmmmmmmmmmmmmmm\
      mmmmmmmmmmmmmmmm\
      mmmmmmmmmmmmmmmm\
      """;

  /**
   * The instruction's bytes. The array is longer than any instruction, so that decoding invalid
   * bytes never overruns it.
   */
  private final byte[] bytes = new byte[3 * MAX_LENGTH];

  private final boolean longMode;
  private int rex;

  int length;
  int map;
  int opcode;

  /** The prefix that selects a variant of the opcode: 0x66, 0xf2, 0xf3 or 0. */
  int variant;

  boolean hasRex;
  boolean isVector;

  /** Whether the operands are whole registers. */
  boolean isWide;

  boolean isNarrow;

  /** ModRM's reg field, or for a group of opcodes the member in its low three bits. */
  int reg;

  /** ModRM's other operand if that is a register; else it is [base + index + displacement]. */
  int rm;

  int base;
  int index;
  int displacement;

  /** The third operand of a VEX instruction. */
  int extraRegister;

  long immediate;

  Instruction(int wordSize) {
    longMode = wordSize == Long.BYTES;
  }

  /** False if the bytes are unreadable or no instruction. */
  boolean decode(Memory code, long address) {
    int available = code.read(address, bytes, 0, MAX_LENGTH);
    length = 0;
    readPrefixes();
    readOpcode();
    return readOperands(form()) && length <= available;
  }

  boolean isCallEndingAt(Memory code, long end) {
    for (int size = SHORTEST_CALL; size <= LONGEST_CALL; size++) {
      if (decode(code, end - size) && length == size && isCall()) {
        return true;
      }
    }
    return false;
  }

  /** 0 unless it is a direct call. */
  long targetOfCallEndingAt(Memory code, long end) {
    boolean fits = decode(code, end - DIRECT_CALL) && length == DIRECT_CALL;
    return fits && map == ONE_BYTE_MAP && opcode == 0xe8 ? end + immediate : 0;
  }

  /** Whether it is a jump, a call, a return or an entry to the kernel. */
  boolean isBranch() {
    if (map != ONE_BYTE_MAP) {
      return map == MAP_0F && !isVector && (opcode >> 4 == 8 || opcode == 0x05);
    }
    return switch (opcode) {
      case 0xc2, 0xc3, 0xcc, 0xcd, 0xe0, 0xe1, 0xe2, 0xe3, 0xe8, 0xe9, 0xeb -> true;
      case 0xff -> (reg & 7) >= 2 && (reg & 7) <= 5;
      default -> opcode >> 4 == 7;
    };
  }

  private boolean isCall() {
    return map == ONE_BYTE_MAP && (opcode == 0xe8 || (opcode == 0xff && (reg & 7) == 2));
  }

  /** The register in the low bits of the opcode, as of a push. */
  int opcodeRegister() {
    return (opcode & 7) | (rex & 1) << 3;
  }

  private void readPrefixes() {
    variant = 0;
    rex = 0;
    isNarrow = false;
    for (; length < MAX_LENGTH; length++) {
      int prefix = Bytes.u8(bytes, length);
      switch (prefix) {
        case 0x66 -> {
          isNarrow = true;
          variant = variant == 0 ? prefix : variant;
        }
        case 0xf2, 0xf3 -> variant = prefix;
        case 0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x67, 0xf0 -> {}
        default -> {
          if (!longMode || (prefix & 0xf0) != 0x40) {
            return;
          }
          rex = prefix;
        }
      }
    }
  }

  private void readOpcode() {
    map = ONE_BYTE_MAP;
    opcode = nextByte();
    hasRex = rex != 0;
    isVector = opcode == 0xc4 || opcode == 0xc5 || opcode == 0x62;
    if (isVector) {
      readVectorPrefix();
      opcode = nextByte();
    } else if (opcode == 0x0f) {
      opcode = nextByte();
      map = opcode == 0x38 ? MAP_0F38 : opcode == 0x3a ? MAP_0F3A : MAP_0F;
      opcode = map == MAP_0F ? opcode : nextByte();
    }
    isWide = longMode ? (rex & 8) != 0 : !isNarrow;
  }

  /** VEX and EVEX hold the REX bits and the extra register inverted. */
  private void readVectorPrefix() {
    int first = nextByte();
    int last = first;
    if (opcode == 0xc5) {
      map = MAP_0F;
      rex = (~first >> 5) & 4;
    } else {
      last = nextByte();
      map = first & 7;
      rex = ((~first >> 5) & 7) | ((last >> 4) & 8);
      length += opcode == 0x62 ? 1 : 0;
    }
    rex = longMode ? rex : 0;
    extraRegister = (~last >> 3) & (longMode ? 15 : 7);
    variant = (0xf2f36600 >>> (8 * (last & 3))) & 0xff;
  }

  private char form() {
    return switch (map) {
      case ONE_BYTE_MAP -> isVector ? 'x' : ONE_BYTE_FORMS.charAt(opcode);
      case MAP_0F -> TWO_BYTE_FORMS.charAt(opcode);
      case MAP_0F3A -> 'B';
      default -> 'm';
    };
  }

  private boolean readOperands(char form) {
    if (form == 'm' || form == 'B' || form == 'Z' || form == 't') {
      readModRm();
    }
    int operandBytes = isNarrow && !isWide ? 2 : 4;
    immediate =
        nextSigned(
            switch (form) {
              case 'b', 'B' -> 1;
              case 'w' -> 2;
              case 'd' -> 4;
              case 'q' -> longMode ? 8 : 4;
              case 'z', 'Z' -> operandBytes;
              case 'v' -> isWide && longMode ? 8 : operandBytes;
              case 't' -> (reg & 7) > 1 ? 0 : opcode == 0xf6 ? 1 : operandBytes;
              default -> 0;
            });
    return form != 'x' && !(form == '3' && longMode);
  }

  private void readModRm() {
    int modRm = nextByte();
    int mod = modRm >> 6;
    int low = modRm & 7;
    reg = ((modRm >> 3) & 7) | (rex & 4) << 1;
    rm = mod == 3 ? low | (rex & 1) << 3 : NO_REGISTER;
    index = NO_REGISTER;
    if (mod != 3 && low == 4) {
      int sib = nextByte();
      int scaled = ((sib >> 3) & 7) | (rex & 2) << 2;
      index = scaled == 4 ? NO_REGISTER : scaled;
      low = sib & 7;
    }
    boolean absolute = mod == 0 && low == 5;
    base = absolute || mod == 3 ? NO_REGISTER : low | (rex & 1) << 3;
    displacement = (int) nextSigned(mod == 1 ? 1 : mod == 2 || absolute ? 4 : 0);
  }

  private int nextByte() {
    return Bytes.u8(bytes, length++);
  }

  private long nextSigned(int width) {
    if (width == 0) {
      return 0;
    }
    long value = Bytes.unsigned(bytes, length, width);
    length += width;
    return value << (-8 * width) >> (-8 * width);
  }
}
