package dev.jfathom.hotspot.meta;

/**
 * The bytecodes of the JVM Specification, and those from 203 on that the interpreter rewrites them
 * to (bytecodes.hpp). A rewritten bytecode has the length of the one that it replaces.
 */
public final class Opcodes {
  public static final int IINC = 132;
  public static final int GOTO = 167;
  public static final int TABLESWITCH = 170;
  public static final int LOOKUPSWITCH = 171;
  public static final int INVOKEVIRTUAL = 182;
  public static final int INVOKESPECIAL = 183;
  public static final int INVOKESTATIC = 184;
  public static final int INVOKEINTERFACE = 185;
  public static final int ATHROW = 191;
  public static final int WIDE = 196;
  public static final int GOTO_W = 200;

  private static final int ILOAD = 21;
  private static final int ILOAD_0 = 26;
  private static final int ALOAD_0 = 42;
  private static final int IRETURN = 172;
  private static final int RETURN = 177;
  private static final int GETFIELD = 180;
  private static final int PUTFIELD = 181;
  private static final int INVOKEDYNAMIC = 186;
  private static final int FIRST_REWRITTEN = 203;

  /**
   * The length of each bytecode, by opcode, 32 to a row. 0 means a variable length, or jsr, ret or
   * breakpoint.
   */
  private static final String LENGTHS =
      """
      11111111111111112323322222111111\
      11111111111111111111112222211111\
      11111111111111111111111111111111\
      11111111111111111111111111111111\
      11113111111111111111111113333333\
      33333333000011111133333335532311\
      33110433500\
      """;

  private Opcodes() {}

  /** The standard bytecode that the interpreter replaced with this one. */
  public static int standard(int opcode) {
    if (opcode < FIRST_REWRITTEN) {
      return opcode;
    }
    return switch (opcode) {
      case 203, 204, 205, 206, 207, 208, 209, 210, 234 -> GETFIELD;
      case 211, 212, 213, 214, 215, 216, 217, 218, 219, 235 -> PUTFIELD;
      case 220, 221, 222, 223, 236 -> ALOAD_0;
      case 224, 225, 226, 237 -> ILOAD;
      case 227 -> INVOKEVIRTUAL;
      case 228, 229 -> LOOKUPSWITCH;
      case 230 -> 18; // ldc
      case 231 -> 19; // ldc_w
      case 232 -> RETURN;
      // A call of a method handle has no fixed callee either.
      case 233 -> INVOKEDYNAMIC;
      default -> opcode;
    };
  }

  /** In bytes, of a bytecode as it is in memory; 0 if it varies or the bytecode is not known. */
  public static int length(int opcode) {
    int standard = opcode == 233 ? INVOKEVIRTUAL : standard(opcode); // invokehandle
    return standard < LENGTHS.length() ? LENGTHS.charAt(standard) - '0' : 0;
  }

  // The methods below take standard opcodes, not rewritten ones.

  public static boolean isInvoke(int opcode) {
    return opcode >= INVOKEVIRTUAL && opcode <= INVOKEDYNAMIC;
  }

  public static boolean isReturn(int opcode) {
    return opcode >= IRETURN && opcode <= RETURN;
  }

  /** Whether it is an if or a goto with an offset of two bytes. */
  public static boolean isBranch(int opcode) {
    return (opcode >= 153 && opcode <= GOTO) || opcode == 198 || opcode == 199;
  }

  /** Whether it only moves a value or transfers control, so that compilers emit no code for it. */
  public static boolean needsNoCode(int opcode) {
    return opcode < ILOAD_0 + 20 // constants and loads of locals
        || (opcode >= 54 && opcode <= 78) // stores of locals
        || (opcode >= 87 && opcode <= 95) // pop, dup, swap
        || opcode == GOTO
        || isReturn(opcode);
  }

  /** Whether it converts, compares or does arithmetic on operands that it takes off the stack. */
  public static boolean computes(int opcode) {
    return opcode >= 96 && opcode < GOTO && opcode != IINC;
  }
}
