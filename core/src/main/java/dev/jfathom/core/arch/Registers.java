package dev.jfathom.core.arch;

import dev.jfathom.core.memory.Bytes;

/** The registers of one frame, any of which may be unknown. Reusable, also for another CPU. */
@SuppressWarnings("ReferenceEquality") // each CPU has one instance
public final class Registers {
  private static final long MIXER = 0x9e3779b97f4a7c15L;

  private Architecture architecture;

  // A walk mostly uses these three. They are 0 while unknown, so reading them needs no check.
  private long pc;
  private long sp;
  private long fp;

  /** The other registers, by their numbers. */
  private long[] values = {};

  private int count;
  private int wordSize;
  private int pcRegister;
  private int spRegister;
  private int fpRegister;
  private long known;
  private long codeAddressMask = -1;

  public Registers(Architecture architecture) {
    adopt(architecture);
  }

  public Architecture architecture() {
    return architecture;
  }

  public int wordSize() {
    return wordSize;
  }

  /** Marks every register as unknown, and switches to this CPU. */
  public void reset(Architecture cpu) {
    if (cpu != architecture) {
      adopt(cpu);
    }
    clear();
  }

  private void adopt(Architecture cpu) {
    architecture = cpu;
    count = cpu.registerCount();
    values = values.length < count ? new long[count] : values;
    wordSize = cpu.wordSize();
    pcRegister = cpu.pcRegister();
    spRegister = cpu.spRegister();
    fpRegister = cpu.fpRegister();
  }

  public boolean has(int register) {
    return register >= 0 && register < count && (known >>> register & 1) != 0;
  }

  /** The register's value, or 0 if it is unknown. */
  public long get(int register) {
    if (register == spRegister) {
      return sp;
    }
    if (register == fpRegister) {
      return fp;
    }
    if (register == pcRegister) {
      return pc;
    }
    return has(register) ? values[register] : 0;
  }

  public void set(int register, long value) {
    if (register == spRegister) {
      sp = value;
    } else if (register == fpRegister) {
      fp = value;
    } else if (register == pcRegister) {
      pc = value;
    } else {
      values[register] = value;
    }
    known |= 1L << register;
  }

  public void forget(int register) {
    set(register, 0);
    known &= ~(1L << register);
  }

  public void clear() {
    known = 0;
    pc = 0;
    sp = 0;
    fp = 0;
  }

  public void copyFrom(Registers other) {
    copyFrom(other, -1L);
  }

  /** Takes the CPU and the registers in the mask from another frame, and forgets the rest. */
  public void copyFrom(Registers other, long mask) {
    if (other.architecture != architecture) {
      adopt(other.architecture);
    }
    known = other.known & mask;
    pc = has(pcRegister) ? other.pc : 0;
    sp = has(spRegister) ? other.sp : 0;
    fp = has(fpRegister) ? other.fp : 0;
    if ((known & ~(1L << pcRegister | 1L << spRegister | 1L << fpRegister)) != 0) {
      System.arraycopy(other.values, 0, values, 0, count);
    }
  }

  /** Stores all but the CPU in an array, and returns the index after them. */
  public int writeTo(byte[] bytes, int at) {
    values[pcRegister] = pc;
    values[spRegister] = sp;
    values[fpRegister] = fp;
    Bytes.put64(bytes, at, known);
    for (int register = 0; register < count; register++) {
      Bytes.put64(bytes, at + (1 + register) * Long.BYTES, values[register]);
    }
    return at + (1 + count) * Long.BYTES;
  }

  /** Takes what {@link #writeTo} has stored for the same CPU, and returns the index after it. */
  public int readFrom(byte[] bytes, int at) {
    known = Bytes.s64(bytes, at);
    for (int register = 0; register < count; register++) {
      values[register] = Bytes.s64(bytes, at + (1 + register) * Long.BYTES);
    }
    pc = values[pcRegister];
    sp = values[spRegister];
    fp = values[fpRegister];
    return at + (1 + count) * Long.BYTES;
  }

  /** A number that, in practice, differs whenever any register but pc and sp does. */
  public long digest() {
    long digest = fp + known * MIXER;
    long others = known & ~(1L << pcRegister | 1L << spRegister | 1L << fpRegister);
    for (; others != 0; others &= others - 1) {
      digest = Long.rotateLeft(digest * MIXER, 29) + values[Long.numberOfTrailingZeros(others)];
    }
    return digest;
  }

  public long pc() {
    return pc;
  }

  public long sp() {
    return sp;
  }

  public long fp() {
    return fp;
  }

  /** From now on {@link #setPc} keeps only these bits; see {@link Architecture#codeAddressMask}. */
  public void stripSignatures(long codeAddressMask) {
    this.codeAddressMask = codeAddressMask;
  }

  public void setPc(long pc) {
    this.pc = pc & codeAddressMask;
    known |= 1L << pcRegister;
  }

  public void setSp(long sp) {
    this.sp = sp;
    known |= 1L << spRegister;
  }

  public void setFp(long fp) {
    this.fp = fp;
    known |= 1L << fpRegister;
  }
}
