package dev.jfathom.process.replay;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.core.memory.Memory;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/** Some lines of a process's memory. A line that could not be read is kept too, as empty. */
public final class MemoryExcerpt {
  /**
   * The bytes in a line. This divides every page size, so a line is readable either whole or not at
   * all.
   */
  public static final int LINE_SIZE = 1024;

  private static final byte[] UNREADABLE = {};

  private final LongObjectHashMap<byte[]> lines = new LongObjectHashMap<>();

  /** Reads the recorded lines. Any other line is unreadable, and its address is reported. */
  public Memory replayed(LongConsumer unrecorded) {
    return view(address -> {
      unrecorded.accept(address);
      return UNREADABLE;
    });
  }

  /** Where the lines start, in ascending order. */
  public long[] addresses() {
    long[] addresses = lines.keys().toArray();
    Arrays.sort(addresses);
    return addresses;
  }

  /** Takes each line from a process when it is first read, and never again. */
  Memory filledFrom(Memory process) {
    return view(address -> {
      byte[] line = new byte[LINE_SIZE];
      put(address, process.read(address, line, 0, LINE_SIZE) == LINE_SIZE ? line : UNREADABLE);
      return line(address);
    });
  }

  byte[] line(long address) {
    return lines.get(address);
  }

  void put(long address, byte[] line) {
    lines.put(address, line);
  }

  private Memory view(LongFunction<byte[]> ifAbsent) {
    return (address, into, offset, length) -> {
      int done = 0;
      while (done < length) {
        int within = (int) (address + done) & (LINE_SIZE - 1);
        long start = address + done - within;
        byte[] line = lines.containsKey(start) ? lines.get(start) : ifAbsent.apply(start);
        if (line.length == 0) {
          break;
        }
        int count = Math.min(length - done, LINE_SIZE - within);
        System.arraycopy(line, within, into, offset + done, count);
        done += count;
      }
      return done;
    };
  }
}
