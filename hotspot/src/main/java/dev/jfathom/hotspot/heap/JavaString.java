package dev.jfathom.hotspot.heap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.jfathom.core.memory.MemoryReader;
import org.jspecify.annotations.Nullable;

/** Finds the characters of a String in the heap. Reusable. */
public final class JavaString {
  /** Longer strings are cut. */
  public static final int MAX_BYTES = 2048;

  public static final int CODER_LATIN1 = 0;

  private final MemoryReader memory;
  private final JavaHeap heap;
  private final JavaField value;
  private final JavaField coder;
  private long address;
  private int byteCount;
  private boolean wide;

  public JavaString(MemoryReader memory, JavaHeap heap) {
    this.memory = memory;
    this.heap = heap;
    value = heap.field("java/lang/String", "value");
    coder = heap.field("java/lang/String", "coder");
  }

  /** False if the object is no String. Otherwise the other methods now describe it. */
  public boolean locate(long object) {
    long array = value.referenceIn(object);
    long length = heap.primitiveArrayBytes(array);
    if (length < 0) {
      return false;
    }
    address = heap.firstElement(array);
    byteCount = (int) Math.min(length, MAX_BYTES);
    // Java 8 has no coder: its strings are arrays of char.
    long coderAddress = coder.addressIn(object);
    wide = coderAddress == 0 || memory.u8(coderAddress) != CODER_LATIN1;
    return true;
  }

  public long address() {
    return address;
  }

  public int byteCount() {
    return byteCount;
  }

  /** UTF-16 rather than Latin-1. */
  public boolean isWide() {
    return wide;
  }

  /** Null if the object is no String. */
  public @Nullable String read(long object) {
    byte[] bytes = locate(object) ? memory.bytes(address, byteCount) : null;
    return bytes == null ? null : new String(bytes, wide ? UTF_16LE : ISO_8859_1);
  }
}
