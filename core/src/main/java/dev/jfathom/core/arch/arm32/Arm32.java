package dev.jfathom.core.arch.arm32;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.memory.Memory;
import java.util.List;
import java.util.function.Predicate;

/**
 * ARMv7 under the AAPCS. DWARF, instructions and the kernel all number rN as N. A return address is
 * odd in Thumb code, and so is a pc for the tracer.
 */
public enum Arm32 implements Architecture {
  INSTANCE;

  public static final int THUMB_FP = 7;
  public static final int FP = 11;
  public static final int SP = 13;
  public static final int LR = 14;
  public static final int PC = 15;

  private static final int EM_ARM = 40;
  private static final int LAST_ARGUMENT = 3;
  private static final int FIRST_CALLEE_SAVED = 4;

  // How many bytes are searched backwards for the push that saves lr, and from there for an earlier
  // push of the argument registers.
  private static final int LONGEST_FUNCTION = 4096;
  private static final int LONGEST_PREAMBLE = 12;

  // mov r7, #1 (the number of exit); svc 0
  private static final List<Integer> ARM_EXIT = List.of(0xe3a07001, 0xef000000);
  private static final List<Integer> THUMB_EXIT = List.of(0xf04f, 0x0701, 0xdf00);

  /** How many words around an address are examined to tell ARM code from Thumb code. */
  private static final int WORDS_JUDGED = 8;

  @Override
  public String cpuName() {
    return "arm32";
  }

  @Override
  public int elfMachine() {
    return EM_ARM;
  }

  @Override
  public int wordSize() {
    return Integer.BYTES;
  }

  @Override
  public int registerCount() {
    return PC + 1;
  }

  @Override
  public List<String> registerNames() {
    return List.of("r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 sp lr pc".split(" "));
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
  public int secondFpRegister() {
    return THUMB_FP;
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
    return (1L << (FP + 1)) - (1L << FIRST_CALLEE_SAVED);
  }

  @Override
  public long modeBits() {
    return 1;
  }

  /**
   * Neither perf nor /proc reports whether a thread runs ARM or Thumb code. This guesses from the
   * fact that most ARM instructions have the condition "always".
   */
  @Override
  public long withMode(Memory code, long address) {
    int likeArm = 0;
    for (long word = -WORDS_JUDGED / 2; word < WORDS_JUDGED / 2; word++) {
      likeArm += ArmEncoding.runsAlways(code, address + word * Integer.BYTES) ? 1 : 0;
    }
    return address % Integer.BYTES == 0 && 2 * likeArm >= WORDS_JUDGED ? address : address | 1;
  }

  @Override
  public boolean followsCall(Memory code, long address) {
    if (address % 2 == 0) {
      return address % Integer.BYTES == 0
          && ArmEncoding.decode(code, address - Integer.BYTES) instanceof Instruction.Call;
    }
    return ThumbEncoding.isCall(code, address - 1 - Short.BYTES, Short.BYTES)
        || ThumbEncoding.isCall(code, address - 1 - Integer.BYTES, Integer.BYTES);
  }

  /** A variadic function pushes its arguments before it pushes lr. */
  @Override
  public long prologueBefore(Memory code, long returnAddress) {
    long save = pushBefore(code, returnAddress, LONGEST_FUNCTION, pushed -> pushed.contains(LR));
    long arguments =
        pushBefore(code, save, LONGEST_PREAMBLE, pushed -> pushed.getLast() == LAST_ARGUMENT);
    return arguments != 0 ? arguments : save;
  }

  private static long pushBefore(Memory code, long pc, int reach, Predicate<List<Integer>> wanted) {
    int step = pc % 2 == 0 ? Integer.BYTES : Short.BYTES;
    for (long at = pc - step; at > 0 && at >= pc - reach; at -= step) {
      Instruction found =
          at % 2 == 0 ? ArmEncoding.decode(code, at) : ThumbEncoding.decode(code, at - 1);
      if (found instanceof Instruction.Transfer transfer
          && transfer.isPush()
          && wanted.test(transfer.registers())) {
        return at;
      }
    }
    return 0;
  }

  @Override
  public boolean exitsThread(Memory code, long pc) {
    List<Integer> exit = pc % 2 == 0 ? ARM_EXIT : THUMB_EXIT;
    int size = pc % 2 == 0 ? Integer.BYTES : Short.BYTES;
    for (int i = 0; i < exit.size(); i++) {
      if (Bits.at(code, (pc & ~1L) + (long) i * size, size).value() != exit.get(i)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public CodeTracer newTracer() {
    return new Arm32Tracer();
  }
}
