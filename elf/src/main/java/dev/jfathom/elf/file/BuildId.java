package dev.jfathom.elf.file;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The linker's hash of a file, and the link-time address at which it is stored. */
public record BuildId(long address, ByteRange bytes) {
  private static final int NT_GNU_BUILD_ID = 3;
  private static final byte[] OWNER = {'G', 'N', 'U', 0};
  private static final int MIN_SIZE = 2;
  private static final int MAX_SIZE = 64;

  /** The most bytes that are searched in a segment of notes. Linkers put a few hundred there. */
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
        Note note = Note.read(in);
        int size = note.content().size();
        boolean isId = note.owner().matches(0, OWNER) && note.type() == NT_GNU_BUILD_ID;
        if (isId && size >= MIN_SIZE && size <= MAX_SIZE) {
          return new BuildId(notes.address() + note.position(), note.content());
        }
      }
      return null;
    } catch (MalformedElfException e) {
      return null;
    }
  }
}
