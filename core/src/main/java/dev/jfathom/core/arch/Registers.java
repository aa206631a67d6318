package dev.jfathom.core.arch;

/** The registers of one frame, any of which may be unknown. Reusable, also for another CPU. */
public final class Registers {
  private Architecture architecture;

  /** Those of pc, sp and fp are 0 while unknown, so that reading them takes no test. */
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

  /** Forgets every register, and takes those that are set next for this CPU's. */
  public void reset(Architecture cpu) {
    if (!cpu.equals(architecture)) {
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
    return has(register) ? values[register] : 0;
  }

  public void set(int register, long value) {
    values[register] = value;
    known |= 1L << register;
  }

  public void forget(int register) {
    known &= ~(1L << register);
    values[register] = 0;
  }

  public void clear() {
    known = 0;
    values[pcRegister] = 0;
    values[spRegister] = 0;
    values[fpRegister] = 0;
  }

  public void copyFrom(Registers other) {
    copyFrom(other, -1L);
  }

  /** Takes the CPU and the registers in the mask from another frame, and forgets the rest. */
  public void copyFrom(Registers other, long mask) {
    if (!other.architecture.equals(architecture)) {
      adopt(other.architecture);
    }
    System.arraycopy(other.values, 0, values, 0, count);
    known = other.known & mask;
    values[pcRegister] = get(pcRegister);
    values[spRegister] = get(spRegister);
    values[fpRegister] = get(fpRegister);
  }

  public long pc() {
    return values[pcRegister];
  }

  public long sp() {
    return values[spRegister];
  }

  public long fp() {
    return values[fpRegister];
  }

  /** From now on {@link #setPc} keeps only these bits; see {@link Architecture#codeAddressMask}. */
  public void stripSignatures(long codeAddressMask) {
    this.codeAddressMask = codeAddressMask;
  }

  public void setPc(long pc) {
    set(pcRegister, pc & codeAddressMask);
  }

  public void setSp(long sp) {
    set(spRegister, sp);
  }

  public void setFp(long fp) {
    set(fpRegister, fp);
  }
}
