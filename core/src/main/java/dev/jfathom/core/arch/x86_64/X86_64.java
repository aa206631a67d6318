package dev.jfathom.core.arch.x86_64;

import dev.jfathom.core.arch.x86.X86;
import java.util.List;

/** x86-64 under the System V ABI. */
public enum X86_64 implements X86 {
  INSTANCE;

  public static final int RAX = 0;
  public static final int RDX = 1;
  public static final int RCX = 2;
  public static final int RBX = 3;
  public static final int RSI = 4;
  public static final int RDI = 5;
  public static final int RBP = 6;
  public static final int RSP = 7;
  public static final int R8 = 8;
  public static final int R9 = 9;
  public static final int R10 = 10;
  public static final int R11 = 11;
  public static final int R12 = 12;
  public static final int R13 = 13;
  public static final int R14 = 14;
  public static final int R15 = 15;
  public static final int RIP = 16;

  /** Maps a register's number in an instruction to its DWARF number. */
  private static final int[] DWARF = {0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15};

  /** The first words of the kernel's user_regs_struct, which ptrace and core files share. */
  public static final List<Integer> KERNEL_ORDER =
      List.of(R15, R14, R13, R12, RBP, RBX, R11, R10, R9, R8, RAX, RCX, RDX, RSI, RDI);

  private static final int[] ARGUMENTS = {RDI, RSI, RDX, RCX};
  private static final int EM_X86_64 = 62;

  @Override
  public int registerNumbered(int number) {
    return number >= 0 && number < DWARF.length ? DWARF[number] : -1;
  }

  @Override
  public String cpuName() {
    return "x86-64";
  }

  @Override
  public int elfMachine() {
    return EM_X86_64;
  }

  @Override
  public int wordSize() {
    return Long.BYTES;
  }

  @Override
  public int registerCount() {
    return RIP + 1;
  }

  @Override
  public List<String> registerNames() {
    return List.of("rax rdx rcx rbx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15 rip".split(" "));
  }

  @Override
  public int pcRegister() {
    return RIP;
  }

  @Override
  public int spRegister() {
    return RSP;
  }

  @Override
  public int fpRegister() {
    return RBP;
  }

  @Override
  public int argumentRegister(int index) {
    return ARGUMENTS[index];
  }

  @Override
  public long calleeSaved() {
    return 1 << RBX | 1 << RBP | 1 << R12 | 1 << R13 | 1 << R14 | 1 << R15;
  }
}
