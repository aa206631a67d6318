package dev.jfathom.elf.testing;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.memory.Memory;
import java.util.List;

/** A 32-bit CPU, with registers as DWARF numbers them on i386. */
public enum I386 implements Architecture {
  INSTANCE;

  public static final int EBX = 3;
  public static final int ESP = 4;
  public static final int EBP = 5;
  public static final int ESI = 6;
  public static final int EDI = 7;
  public static final int EIP = 8;

  @Override
  public String cpuName() {
    return "i386";
  }

  @Override
  public int elfMachine() {
    return 3;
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
    return List.of("eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "eip");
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

  @Override
  public boolean followsCall(Memory code, long address) {
    return false;
  }

  /** No test relies on what is traced, so the nearest relative will do. */
  @Override
  public CodeTracer newTracer() {
    return X86_64.INSTANCE.newTracer();
  }
}
