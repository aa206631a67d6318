package dev.jfathom.elf.file;

/**
 * A section header.
 *
 * @param link the index of the section that this one's entries refer to
 */
public record Section(
    String name, long type, long flags, long address, long offset, long size, long link) {
  public static final long RELA = 4;
  static final long NOBITS = 8;
  public static final long REL = 9;

  private static final long FLAG_COMPRESSED = 0x800;

  static Section read(ByteReader in, String name) {
    in.skip(Integer.BYTES); // sh_name
    long type = in.u32();
    long flags = in.word();
    long address = in.word();
    long offset = in.word();
    long size = in.word();
    return new Section(name, type, flags, address, offset, size, in.u32());
  }

  boolean isCompressed() {
    return (flags & FLAG_COMPRESSED) != 0;
  }

  public boolean contains(long target) {
    return Long.compareUnsigned(target - address, size) < 0;
  }
}
