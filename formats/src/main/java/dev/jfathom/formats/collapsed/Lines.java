package dev.jfathom.formats.collapsed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.SetupException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbered lines of UTF-8. Unlike {@code BufferedReader}, it limits the length of a line, and
 * reports malformed bytes with their line number.
 */
final class Lines {
  private static final int MAX_LINE_MIB = 64;
  private static final int BLOCK_BYTES = 64 * 1024;

  private final InputStream in;
  private final CharsetDecoder decoder = UTF_8.newDecoder();
  private final byte[] block = new byte[BLOCK_BYTES];
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private int position;
  private int limit;
  private long number;
  private boolean afterReturn;

  Lines(InputStream in) {
    this.in = in;
  }

  /** The next line without its LF, CRLF or CR; null at the end. */
  @Nullable String next() throws IOException {
    number++;
    line.reset();
    if (afterReturn && fill() && block[position] == '\n') {
      position++;
    }
    while (fill()) {
      int start = position;
      while (position < limit && block[position] != '\n' && block[position] != '\r') {
        position++;
      }
      line.write(block, start, position - start);
      if (line.size() > MAX_LINE_MIB << 20) {
        throw problem(number, "it is longer than the limit of " + MAX_LINE_MIB + " MiB");
      }
      if (position < limit) {
        afterReturn = block[position++] == '\r';
        return decode();
      }
    }
    return line.size() == 0 ? null : decode();
  }

  /** The number of the line that was read last. */
  long number() {
    return number;
  }

  static SetupException problem(long number, String cause) {
    return new SetupException("line " + number + ": " + cause);
  }

  private boolean fill() throws IOException {
    if (position == limit) {
      position = 0;
      limit = in.readNBytes(block, 0, block.length);
    }
    return position < limit;
  }

  private String decode() {
    try {
      return decoder.decode(ByteBuffer.wrap(line.toByteArray())).toString();
    } catch (CharacterCodingException e) {
      throw problem(number, "it is not UTF-8; give a JFR file, or collapsed stacks saved as UTF-8");
    }
  }
}
