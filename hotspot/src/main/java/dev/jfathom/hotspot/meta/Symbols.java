package dev.jfathom.hotspot.meta;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.cache.CacheGuard;
import dev.jfathom.hotspot.layout.MetadataLayout;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The VM's interned names, and the constant pool slots that refer to them. */
final class Symbols {
  /** Only this prefix of a name is guarded. Longer names are told apart by address or length. */
  private static final int MAX_WATCHED_BYTES = 256;

  private final MemoryReader memory;
  private final MetadataLayout layout;

  Symbols(MemoryReader memory, MetadataLayout layout) {
    this.memory = memory;
    this.layout = layout;
  }

  long slot(long pool, int index) {
    return pool + layout.poolSize + (long) index * memory.wordSize();
  }

  @Nullable String inPool(long pool, int index) {
    return text(memory.word(slot(pool, index)));
  }

  /** Reads the symbol that a pointer refers to, and adds the pointer and the text to the guard. */
  @Nullable String watch(CacheGuard guard, long pointerAddress) {
    long symbol = guard.watch(memory, pointerAddress, memory.wordSize());
    long length = Math.min(guard.watch(memory, symbol, layout.symbolLength), MAX_WATCHED_BYTES);
    int width = (int) Math.min(Long.highestOneBit(length), Long.BYTES);
    for (long at = 0; at < length; at += width) {
      guard.watch(memory, symbol + layout.symbolBody + Math.min(at, length - width), width);
    }
    return text(symbol);
  }

  /** Null if there is no symbol at the address. */
  @Nullable String text(long symbol) {
    int length = layout.symbolLength.readInt(memory, symbol) & 0xffff;
    byte[] body = length == 0 ? null : memory.bytes(symbol + layout.symbolBody, length);
    if (body == null) {
      return null;
    }
    byte[] counted = ByteBuffer.allocate(2 + length).putShort((short) length).put(body).array();
    try {
      return new DataInputStream(new ByteArrayInputStream(counted)).readUTF();
    } catch (IOException notModifiedUtf8) {
      return null;
    }
  }
}
