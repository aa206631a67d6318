package dev.jfathom.elf.file;

/**
 * A section header.
 *
 * @param link the index of the section that this one's entries refer to
 */
public record Section(
    String name, long type, long address, long offset, long size, long link, long entrySize) {
  public static final long RELA = 4;
  public static final long NOBITS = 8;
  public static final long REL = 9;

  static Section read(ByteReader in, String name) {
    in.skip(Integer.BYTES); // sh_name
    long type = in.u32();
    in.skip(in.wordSize()); // sh_flags
    long address = in.word();
    long offset = in.word();
    long size = in.word();
    long link = in.u32();
    in.skip(Integer.BYTES + in.wordSize()); // sh_info, sh_addralign
    return new Section(name, type, address, offset, size, link, in.word());
  }

  public boolean contains(long target) {
    return Long.compareUnsigned(target - address, size) < 0;
  }
}
