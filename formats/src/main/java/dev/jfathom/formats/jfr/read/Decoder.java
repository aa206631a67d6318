package dev.jfathom.formats.jfr.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.formats.jfr.Wire;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * Decodes values at a position in a chunk. Every value takes at least one byte, so the chunk's size
 * bounds every loop.
 */
final class Decoder {
  private static final int MAX_NESTING = 16;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** The lowest bit of each byte in a word. */
  private static final long LOW_BITS = 0x0101_0101_0101_0101L;

  private static final int TOP_BYTE_SHIFT = Long.SIZE - Byte.SIZE;

  private final byte[] bytes;
  private int position;
  private int skippedText;

  Decoder(byte[] bytes, long position) {
    this.bytes = bytes;
    moveTo(position);
  }

  Decoder at(long otherPosition) {
    return new Decoder(bytes, otherPosition);
  }

  int position() {
    return position;
  }

  /** How many bytes of strings were skipped without being decoded. */
  int skippedText() {
    return skippedText;
  }

  boolean atEnd() {
    return position == bytes.length;
  }

  void moveTo(long newPosition) {
    if (newPosition < 0 || newPosition > bytes.length) {
      throw beyondEnd();
    }
    position = (int) newPosition;
  }

  byte nextByte() {
    if (position >= bytes.length) {
      throw beyondEnd();
    }
    return bytes[position++];
  }

  long number() {
    int at = position;
    if (at < bytes.length - 1) {
      // Most numbers have one or two bytes.
      int first = bytes[at];
      if (first >= 0) {
        position = at + 1;
        return first;
      }
      int second = bytes[at + 1];
      if (second >= 0) {
        position = at + 2;
        return (long) second << Wire.GROUP_BITS | (first & Wire.GROUP_MASK);
      }
    }
    return numberOfAnyLength();
  }

  private long numberOfAnyLength() {
    long value = 0;
    for (int shift = 0; shift < Wire.LAST_GROUP_SHIFT; shift += Wire.GROUP_BITS) {
      byte group = nextByte();
      value |= (long) (group & Wire.GROUP_MASK) << shift;
      if (group >= 0) {
        return value;
      }
    }
    return value | (long) nextByte() << Wire.LAST_GROUP_SHIFT;
  }

  /** Reads an element count, and checks that it does not exceed the remaining bytes. */
  int count() {
    long count = number();
    if (count < 0 || count > bytes.length - position) {
      throw beyondEnd();
    }
    return (int) count;
  }

  /** A string that does not refer to a constant. */
  @Nullable String text() {
    return switch (nextByte()) {
      case Wire.NULL_STRING -> null;
      case Wire.EMPTY_STRING -> "";
      case Wire.UTF8_STRING -> text(UTF_8);
      case Wire.LATIN1_STRING -> text(ISO_8859_1);
      case Wire.CHAR_STRING -> {
        char[] characters = new char[count()];
        for (int at = 0; at < characters.length; at++) {
          characters[at] = (char) number();
        }
        yield new String(characters);
      }
      default -> throw unknownEncoding();
    };
  }

  /**
   * Reads one value for each field: the value itself for a number or a constant's key, and the
   * position in the chunk for anything else.
   */
  void fields(Type type, long[] values) {
    if (values.length == 0) {
      throw new DamagedChunkException(type.name + " has no fields");
    }
    if (type.hasOnlyNumbers()) {
      for (int index = 0; index < values.length; index++) {
        values[index] = number();
      }
      return;
    }
    for (int index = 0; index < values.length; index++) {
      values[index] = field(type.fields.get(index), 0);
    }
  }

  void skip(Type type) {
    value(type, 0);
  }

  private long field(Type.Field field, int nesting) {
    if (!field.isArray()) {
      return element(field, nesting);
    }
    int start = position;
    int count = count();
    if (!field.holdsNumbers() && field.type().hasOnlyNumbers() && nesting < MAX_NESTING) {
      skipNumbers((long) count * field.type().fields.size());
      return start;
    }
    for (int left = count; left > 0; left--) {
      element(field, nesting);
    }
    return start;
  }

  private long element(Type.Field field, int nesting) {
    return field.holdsNumbers() ? number() : value(field.type(), nesting);
  }

  private long value(Type type, int nesting) {
    int start = position;
    switch (type.form) {
      case NUMBER -> {
        return number();
      }
      case BYTE -> {
        return nextByte();
      }
      case FLOAT -> moveTo((long) position + Float.BYTES);
      case DOUBLE -> moveTo((long) position + Double.BYTES);
      case STRING -> skipText();
      case FIELDS -> skipFields(type, nesting);
    }
    return start;
  }

  private void skipFields(Type type, int nesting) {
    if (nesting == MAX_NESTING || type.fields.isEmpty()) {
      throw new DamagedChunkException(type.name + " is empty or contains itself");
    }
    for (int index = 0; index < type.fields.size(); index++) {
      field(type.fields.get(index), nesting + 1);
    }
  }

  /** Counts the ends of numbers a word at a time. Most of a chunk's bytes are skipped this way. */
  private void skipNumbers(long count) {
    long left = count;
    int at = position;
    // A 1 in each byte that ends a number. The byte before the first word ended one.
    long ends = 1L << TOP_BYTE_SHIFT;
    for (; left >= Long.BYTES && at <= bytes.length - Long.BYTES; at += Long.BYTES) {
      long next = (~(long) WORDS.get(bytes, at) >>> Wire.GROUP_BITS) & LOW_BITS;
      if (next == 0 || ends < Long.lowestOneBit(next)) {
        // Eight bytes in a row do not end a number, so the ninth does, whatever its top bit.
        break;
      }
      ends = next;
      // The product's top byte is the sum of all bytes. C1 has no instruction for Long.bitCount.
      left -= (ends * LOW_BITS) >>> TOP_BYTE_SHIFT;
    }
    position = at - Long.numberOfLeadingZeros(ends) / Byte.SIZE;
    for (; left > 0; left--) {
      number();
    }
  }

  private void skipText() {
    switch (nextByte()) {
      case Wire.NULL_STRING, Wire.EMPTY_STRING -> {}
      case Wire.POOLED_STRING -> number();
      case Wire.UTF8_STRING, Wire.LATIN1_STRING -> {
        int length = count();
        position += length;
        skippedText += length;
      }
      case Wire.CHAR_STRING -> {
        for (int left = count(); left > 0; left--) {
          number();
        }
      }
      default -> throw unknownEncoding();
    }
  }

  private String text(Charset charset) {
    int length = count();
    position += length;
    return new String(bytes, position - length, length, charset);
  }

  private static DamagedChunkException unknownEncoding() {
    return new DamagedChunkException("a string has an unknown encoding");
  }

  private static DamagedChunkException beyondEnd() {
    return new DamagedChunkException("a value reaches beyond its end");
  }
}
