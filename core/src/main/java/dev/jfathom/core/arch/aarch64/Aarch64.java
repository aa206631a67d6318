package dev.jfathom.core.arch.aarch64;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.memory.Memory;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** aarch64 under AAPCS64. DWARF, instructions and the kernel all number xN as N. */
public enum Aarch64 implements Architecture {
  INSTANCE;

  public static final int FP = 29;
  public static final int LR = 30;
  public static final int SP = 31;
  public static final int PC = 32;

  /** The instruction that makes a system call. */
  public static final int SVC = 0xd4000001;

  private static final int MOV_X8_SIGRETURN = 0xd2801168;

  /**
   * The offset of the registers in struct rt_sigframe: past the siginfo, the start of the ucontext
   * and the fault address.
   */
  private static final int SIGNAL_REGISTERS_AT = 128 + 176 + 8;

  private static final int EM_AARCH64 = 183;
  private static final int FIRST_CALLEE_SAVED = 19;

  /**
   * The usual width of an address. Programs get no more bits unless they ask, even from a kernel
   * that supports more.
   */
  private static final int USUAL_ADDRESS_BITS = 48;

  /** The other sizes that Linux can be built for. */
  private static final int[] FEWER_ADDRESS_BITS = {36, 39, 42, 47};

  private static final int TOP_QUARTER = 0b11;

  @Override
  public String cpuName() {
    return "aarch64";
  }

  @Override
  public int elfMachine() {
    return EM_AARCH64;
  }

  @Override
  public int wordSize() {
    return Long.BYTES;
  }

  @Override
  public int registerCount() {
    return PC + 1;
  }

  @Override
  public List<String> registerNames() {
    return Stream.concat(IntStream.range(0, SP).mapToObj(n -> "x" + n), Stream.of("sp", "pc"))
        .toList();
  }

  @Override
  public int pcRegister() {
    return PC;
  }

  @Override
  public int spRegister() {
    return SP;
  }

  @Override
  public int fpRegister() {
    return FP;
  }

  @Override
  public int linkRegister() {
    return LR;
  }

  @Override
  public int argumentRegister(int index) {
    return index;
  }

  @Override
  public long calleeSaved() {
    return (1L << LR) - (1L << FIRST_CALLEE_SAVED);
  }

  /**
   * A pointer authentication code fills the bits above the address space. Only ptrace reports the
   * size of that space, so it is inferred from sp: Linux puts stacks near the top.
   */
  @Override
  public long codeAddressMask(long sp) {
    for (int bits : FEWER_ADDRESS_BITS) {
      if (sp >>> (bits - 2) == TOP_QUARTER) {
        return (1L << bits) - 1;
      }
    }
    return (1L << USUAL_ADDRESS_BITS) - 1;
  }

  @Override
  public boolean followsCall(Memory code, long address) {
    return address % Instruction.SIZE == 0
        && Instruction.at(code, address - Instruction.SIZE).isCall();
  }

  @Override
  public long calledFunction(Memory code, long returnAddress) {
    return Calls.target(code, returnAddress - Instruction.SIZE);
  }

  @Override
  public boolean takesOwnAddress(Memory code, long address) {
    return Instruction.at(code, address).takesOwnAddress();
  }

  /** The pc may be at either instruction of the trampoline, or past both during the system call. */
  @Override
  public int savedBySignal(Memory code, long pc) {
    for (long start = pc; start >= pc - 2 * Instruction.SIZE; start -= Instruction.SIZE) {
      if (Instruction.at(code, start).bits() == MOV_X8_SIGRETURN
          && Instruction.at(code, start + Instruction.SIZE).bits() == SVC) {
        return SIGNAL_REGISTERS_AT;
      }
    }
    return -1;
  }

  @Override
  public CodeTracer newTracer() {
    return new Aarch64Tracer();
  }
}
