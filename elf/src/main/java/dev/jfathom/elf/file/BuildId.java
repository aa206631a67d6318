package dev.jfathom.elf.file;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The linker's hash of a file, and the link-time address at which it is stored. */
public record BuildId(long address, ByteRange bytes) {
  private static final long NT_GNU_BUILD_ID = 3;
  private static final byte[] OWNER = {'G', 'N', 'U', 0};
  private static final int MIN_SIZE = 2;
  private static final int MAX_SIZE = 64;

  /** Linkers put a few hundred bytes of notes into a segment. */
  private static final int MAX_NOTES_SIZE = 4096;

  public static @Nullable BuildId of(ElfFile elf) {
    for (Segment segment : elf.segments()) {
      BuildId id = segment.type() == Segment.NOTE ? find(elf, segment) : null;
      if (id != null) {
        return id;
      }
    }
    return null;
  }

  public String hex() {
    return HexFormat.of().formatHex(bytes.toArray());
  }

  private static @Nullable BuildId find(ElfFile elf, Segment notes) {
    try {
      ByteReader in = new ByteReader(elf.start(notes, MAX_NOTES_SIZE), 0);
      while (in.hasMore()) {
        long ownerSize = in.u32();
        long size = in.u32();
        long type = in.u32();
        boolean byGnu = in.take(padded(ownerSize)).matches(0, OWNER);
        if (byGnu && type == NT_GNU_BUILD_ID && size >= MIN_SIZE && size <= MAX_SIZE) {
          return new BuildId(notes.address() + in.position(), in.take(size));
        }
        in.skip(padded(size));
      }
      return null;
    } catch (MalformedElfException e) {
      return null;
    }
  }

  private static long padded(long size) {
    return Math.ceilDiv(size, Integer.BYTES) * Integer.BYTES;
  }
}
