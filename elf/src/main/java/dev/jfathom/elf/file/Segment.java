package dev.jfathom.elf.file;

/** A program header. {@code fileSize} leaves out the zero-filled tail. */
public record Segment(
    long type, long flags, long offset, long address, long fileSize, long memorySize) {
  public static final long LOAD = 1;
  public static final long DYNAMIC = 2;
  public static final long INTERP = 3;
  public static final long NOTE = 4;
  public static final long GNU_EH_FRAME = 0x6474e550;
  public static final long ARM_EXIDX = 0x70000001;

  private static final long FLAG_EXECUTE = 1;
  private static final long FLAG_WRITE = 2;

  static Segment read(ByteReader in) {
    boolean flagsFirst = in.wordSize() == Long.BYTES;
    long type = in.u32();
    long flags = flagsFirst ? in.u32() : 0;
    long offset = in.word();
    long address = in.word();
    in.skip(in.wordSize()); // p_paddr
    long fileSize = in.word();
    long memorySize = in.word();
    return new Segment(type, flagsFirst ? flags : in.u32(), offset, address, fileSize, memorySize);
  }

  public boolean isCode() {
    return type == LOAD && (flags & FLAG_EXECUTE) != 0;
  }

  public boolean isWritable() {
    return (flags & FLAG_WRITE) != 0;
  }

  public boolean loads(long target) {
    return type == LOAD && Long.compareUnsigned(target - address, fileSize) < 0;
  }
}
