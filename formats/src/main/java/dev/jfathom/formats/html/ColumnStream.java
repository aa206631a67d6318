package dev.jfathom.formats.html;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;

/** The bytes of a column, which are made as they are read, so that a long one takes no memory. */
final class ColumnStream extends InputStream {
  static final int BUFFER_BYTES = 32 << 10;

  private final ByteBuffer buffer =
      ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN).flip();
  private final int length;
  private final IntPredicate wanted;
  private final ObjIntConsumer<ByteBuffer> putValue;
  private int next;

  /** Calls {@code putValue} once for each wanted index below the length, in order. */
  ColumnStream(int length, IntPredicate wanted, ObjIntConsumer<ByteBuffer> putValue) {
    this.length = length;
    this.wanted = wanted;
    this.putValue = putValue;
  }

  @Override
  public int read() {
    return fill() ? Byte.toUnsignedInt(buffer.get()) : -1;
  }

  @Override
  public int read(byte[] into, int offset, int most) {
    if (!fill()) {
      return most == 0 ? 0 : -1;
    }
    int count = Math.min(most, buffer.remaining());
    buffer.get(into, offset, count);
    return count;
  }

  /** Returns false at the end of the column. */
  private boolean fill() {
    if (!buffer.hasRemaining()) {
      buffer.clear();
      for (; next < length && buffer.remaining() >= Double.BYTES; next++) {
        if (wanted.test(next)) {
          putValue.accept(buffer, next);
        }
      }
      buffer.flip();
    }
    return buffer.hasRemaining();
  }
}
