package dev.jfathom.core.arch;

/** The registers of one frame, any of which may be unknown. Reusable. */
public final class Registers {
  private final long[] values;
  private final int pcRegister;
  private final int spRegister;
  private final int fpRegister;
  private long known;

  public Registers(Architecture architecture) {
    values = new long[architecture.registerCount()];
    pcRegister = architecture.pcRegister();
    spRegister = architecture.spRegister();
    fpRegister = architecture.fpRegister();
  }

  public boolean has(int register) {
    return register >= 0 && register < values.length && (known >>> register & 1) != 0;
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
  }

  public void clear() {
    known = 0;
  }

  public void copyFrom(Registers other) {
    copyFrom(other, -1L);
  }

  /** Takes the registers in the mask from another frame, and forgets the rest. */
  public void copyFrom(Registers other, long mask) {
    System.arraycopy(other.values, 0, values, 0, values.length);
    known = other.known & mask;
  }

  public long pc() {
    return get(pcRegister);
  }

  public long sp() {
    return get(spRegister);
  }

  public long fp() {
    return get(fpRegister);
  }

  public void setPc(long pc) {
    set(pcRegister, pc);
  }

  public void setSp(long sp) {
    set(spRegister, sp);
  }

  public void setFp(long fp) {
    set(fpRegister, fp);
  }
}
