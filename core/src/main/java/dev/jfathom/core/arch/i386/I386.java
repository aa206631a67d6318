package dev.jfathom.core.arch.i386;

import dev.jfathom.core.arch.x86.X86;
import java.util.List;

/** 32-bit x86 under the System V ABI. */
public enum I386 implements X86 {
  INSTANCE;

  public static final int EAX = 0;
  public static final int ECX = 1;
  public static final int EDX = 2;
  public static final int EBX = 3;
  public static final int ESP = 4;
  public static final int EBP = 5;
  public static final int ESI = 6;
  public static final int EDI = 7;
  public static final int EIP = 8;

  /** The first words of the kernel's user_regs_struct, which ptrace and core files share. */
  public static final List<Integer> KERNEL_ORDER = List.of(EBX, ECX, EDX, ESI, EDI, EBP, EAX);

  private static final int EM_386 = 3;

  @Override
  public int registerNumbered(int number) {
    return number >= EAX && number <= EDI ? number : -1;
  }

  @Override
  public String cpuName() {
    return "i386";
  }

  @Override
  public int elfMachine() {
    return EM_386;
  }

  @Override
  public int wordSize() {
    return Integer.BYTES;
  }

  @Override
  public int registerCount() {
    return EIP + 1;
  }

  @Override
  public List<String> registerNames() {
    return List.of("eax ecx edx ebx esp ebp esi edi eip".split(" "));
  }

  @Override
  public int pcRegister() {
    return EIP;
  }

  @Override
  public int spRegister() {
    return ESP;
  }

  @Override
  public int fpRegister() {
    return EBP;
  }

  @Override
  public long calleeSaved() {
    return 1 << EBX | 1 << EBP | 1 << ESI | 1 << EDI;
  }
}
