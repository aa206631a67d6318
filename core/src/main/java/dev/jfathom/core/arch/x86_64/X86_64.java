package dev.jfathom.core.arch.x86_64;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.memory.Memory;

/** x86-64 under the System V ABI. */
public enum X86_64 implements Architecture {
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

  @Override
  public int wordSize() {
    return Long.BYTES;
  }

  @Override
  public int registerCount() {
    return RIP + 1;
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
  public long calleeSaved() {
    return 1 << RBX | 1 << RBP | 1 << R12 | 1 << R13 | 1 << R14 | 1 << R15;
  }

  @Override
  public boolean followsCall(Memory code, long address) {
    byte[] before = new byte[7];
    if (code.read(address - before.length, before, 0, before.length) != before.length) {
      return false;
    }
    if (before[2] == (byte) 0xe8) {
      return true;
    }
    for (int start = 0; start < before.length - 1; start++) {
      int modrm = before[start + 1] & 0xff;
      if (before[start] == (byte) 0xff && (modrm >> 3 & 7) == 2) {
        int mod = modrm >> 6;
        boolean sib = mod != 3 && (modrm & 7) == 4;
        int base = sib && start + 2 < before.length ? before[start + 2] & 7 : modrm & 7;
        int displacement = mod == 1 ? 1 : mod == 2 || (mod == 0 && base == 5) ? 4 : 0;
        if (start + 2 + (sib ? 1 : 0) + displacement == before.length) {
          return true;
        }
      }
    }
    return false;
  }
}
