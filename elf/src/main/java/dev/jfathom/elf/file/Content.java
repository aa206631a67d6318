package dev.jfathom.elf.file;

import dev.jfathom.core.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Where the bytes of an ELF file come from. Offsets count from its header. */
sealed interface Content {
  ByteBuffer read(long offset, long size);

  /** The bytes of a file, which are not copied. */
  record Stored(MemorySegment file) implements Content {
    private static final int MAX_TABLE_SIZE = 1 << 30;

    @Override
    public ByteBuffer read(long offset, long size) {
      if (offset < 0 || size < 0 || size > MAX_TABLE_SIZE || offset > file.byteSize() - size) {
        throw new MalformedElfException("a table lies outside the file");
      }
      return file.asSlice(offset, size).asByteBuffer();
    }
  }

  /** The segments as the loader laid them out, copied on demand. */
  record Loaded(Memory memory, long headerAddress) implements Content {
    private static final int MAX_COPY_SIZE = 16 << 20;

    @Override
    public ByteBuffer read(long offset, long size) {
      if (size < 0 || size > MAX_COPY_SIZE) {
        throw new MalformedElfException("a table is too large to copy from memory");
      }
      byte[] copy = new byte[(int) size];
      if (memory.read(headerAddress + offset, copy, 0, copy.length) != size) {
        throw new MalformedElfException("a table lies in unreadable memory");
      }
      return ByteBuffer.wrap(copy);
    }
  }
}
