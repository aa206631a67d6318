package dev.jfathom.formats.jfr.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.formats.jfr.ExactText;
import dev.jfathom.formats.jfr.Wire;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A growing buffer of JFR values. */
final class Encoder {
  private static final int LONGEST_NUMBER = 9;

  private byte[] bytes = new byte[32];
  private int size;

  int size() {
    return size;
  }

  /** Valid until the next value is added. */
  ByteBuffer view() {
    return ByteBuffer.wrap(bytes, 0, size);
  }

  Encoder clear() {
    size = 0;
    return this;
  }

  Encoder number(long value) {
    reserve(LONGEST_NUMBER);
    long rest = value;
    for (int shift = 0;
        shift < Wire.LAST_GROUP_SHIFT && rest >>> Wire.GROUP_BITS != 0;
        shift += Wire.GROUP_BITS) {
      bytes[size++] = (byte) (rest | Wire.MORE_GROUPS);
      rest >>>= Wire.GROUP_BITS;
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  /** For a field of type int, in which a negative number takes five bytes. */
  Encoder integer(int value) {
    return number(Integer.toUnsignedLong(value));
  }

  Encoder flag(boolean value) {
    return number(value ? 1 : 0);
  }

  /** Writes a string as UTF-8, which loses any unpaired surrogate. */
  Encoder text(String text) {
    return text.isEmpty() ? number(Wire.EMPTY_STRING) : utf8(text);
  }

  /**
   * Always uses the UTF-8 encoding. async-profiler's converter needs it even for an empty symbol.
   */
  Encoder utf8(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    return number(Wire.UTF8_STRING).number(encoded.length).append(encoded, encoded.length);
  }

  Encoder exactText(@Nullable String text) {
    return text == null ? number(Wire.NULL_STRING) : text(ExactText.spell(text));
  }

  Encoder append(Encoder other) {
    return append(other.bytes, other.size);
  }

  /** Appends an event: its size, which includes the size field itself, and then its body. */
  Encoder event(Encoder body) {
    int sizeBytes = 1;
    while ((long) body.size + sizeBytes >= 1L << (Wire.GROUP_BITS * sizeBytes)) {
      sizeBytes++;
    }
    return number((long) body.size + sizeBytes).append(body);
  }

  private Encoder append(byte[] more, int length) {
    reserve(length);
    System.arraycopy(more, 0, bytes, size, length);
    size += length;
    return this;
  }

  /** Makes room for this many more bytes, so that large values are not copied again. */
  void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
    }
  }
}
