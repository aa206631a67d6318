package dev.jfathom.it.fuzz;

import static dev.jfathom.process.replay.MemoryExcerpt.LINE_SIZE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.jfathom.core.memory.Memory;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Interprets a fuzz input as changes to a process's memory. Each changes one word of the memory
 * lines that are read.
 *
 * <pre>
 * | word's number: 4 | kind of change: 1 | operand: 8 |
 * </pre>
 */
final class Patches {
  private static final int SIZE = Integer.BYTES + 1 + Long.BYTES;
  private static final int WORDS_IN_LINE = LINE_SIZE / Long.BYTES;
  private static final long[] EDGE_VALUES = {
    0, 1, -1, 0xffff, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE
  };

  private Patches() {}

  static byte[] random(int count, long seed) {
    byte[] input = new byte[count * SIZE];
    new SplittableRandom(seed).nextBytes(input);
    return input;
  }

  static Memory apply(byte[] input, long[] lines, Memory intact) {
    Map<Long, ByteBuffer> patched = new HashMap<>();
    for (ByteBuffer in = ByteBuffer.wrap(input); in.remaining() >= SIZE; ) {
      int word = Math.floorMod(in.getInt(), lines.length * WORDS_IN_LINE);
      long start = lines[word / WORDS_IN_LINE];
      ByteBuffer line = patched.computeIfAbsent(start, _ -> readLine(intact, start));
      change(line, start, word % WORDS_IN_LINE * Long.BYTES, in.get(), in.getLong());
    }
    return (address, into, offset, length) -> {
      int count = intact.read(address, into, offset, length);
      for (int done = 0; done < count; ) {
        int within = (int) (address + done) & (LINE_SIZE - 1);
        int part = Math.min(count - done, LINE_SIZE - within);
        ByteBuffer line = patched.get(address + done - within);
        if (line != null) {
          line.get(within, into, offset + done, part);
        }
        done += part;
      }
      return count;
    };
  }

  private static ByteBuffer readLine(Memory memory, long start) {
    byte[] line = new byte[LINE_SIZE];
    memory.read(start, line, 0, LINE_SIZE);
    return ByteBuffer.wrap(line).order(LITTLE_ENDIAN);
  }

  /** Pointers to nearby addresses pass the most checks, and create cycles. */
  private static void change(ByteBuffer line, long start, int at, byte kind, long operand) {
    long edge = EDGE_VALUES[Math.floorMod(operand, EDGE_VALUES.length)];
    int near = Math.floorMod(operand, WORDS_IN_LINE) * Long.BYTES;
    switch (kind & 7) {
      case 0 -> line.putLong(at, operand);
      case 1 -> line.putLong(at, line.getLong(at) + (byte) operand);
      case 2 -> line.putLong(at, edge);
      case 3 -> line.putInt(at, (int) edge);
      case 4 -> line.putInt(at + Integer.BYTES, (int) edge);
      case 5 -> line.put(at + (int) (operand >>> Byte.SIZE & 7), (byte) operand);
      case 6 -> line.putLong(at, line.getLong(near));
      default -> line.putLong(at, start + near);
    }
  }
}
