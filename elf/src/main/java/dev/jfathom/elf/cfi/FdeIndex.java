package dev.jfathom.elf.cfi;

import com.carrotsearch.hppc.LongArrayList;
import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.MalformedElfException;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/** The FDEs of a file, sorted by the address of their code. */
sealed interface FdeIndex {
  int size();

  long codeAddress(int index);

  /** Where the FDE is, from the start of {@code .eh_frame}. */
  long position(int index);

  /** The last FDE whose code starts at or before the address, or -1. */
  default int floor(long address) {
    return floor(size(), this::codeAddress, address);
  }

  static int floor(int size, IntToLongFunction codeAddress, long address) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (codeAddress.applyAsLong(middle) <= address) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }

  /** The table in {@code .eh_frame_hdr}: pairs of 32-bit distances from that section. */
  record Linked(ByteRange pairs, long headerAddress, long framesAddress) implements FdeIndex {
    static final int ENCODING = PointerEncoding.DATA_RELATIVE | PointerEncoding.SDATA4;
    static final long PAIR_SIZE = 2 * Integer.BYTES;

    @Override
    public int size() {
      return (int) (pairs.size() / PAIR_SIZE);
    }

    @Override
    public long codeAddress(int index) {
      return headerAddress + (int) pairs.u32(index * PAIR_SIZE);
    }

    @Override
    public long position(int index) {
      return headerAddress + (int) pairs.u32(index * PAIR_SIZE + Integer.BYTES) - framesAddress;
    }
  }

  /** A table made by reading every entry, for a file whose linker made none. */
  final class Scanned implements FdeIndex {
    private static final int MAX_ENTRIES = 1 << 20;

    private final long framesAddress;

    /** The code's distance from {@code .eh_frame} in the high half, the position in the low. */
    private final long[] keys;

    Scanned(ByteRange frames, long framesAddress, Entry.Form form) {
      this.framesAddress = framesAddress;
      LongArrayList found = new LongArrayList();
      try {
        long position = 0;
        for (int i = 0; i < MAX_ENTRIES && position < frames.size(); i++) {
          Entry entry = Entry.read(frames, position, form);
          Fde fde = entry.isCie() ? null : Fde.read(frames, framesAddress, entry);
          // The linker leaves the entries of discarded functions in .debug_frame, at address 0.
          if (fde != null && fde.size() > 0 && fde.start() != 0) {
            found.add((fde.start() - framesAddress) << Integer.SIZE | position);
          }
          position = entry.end();
        }
      } catch (MalformedElfException e) {
        // The terminator, or damage: the entries before it are still good.
      }
      keys = found.toArray();
      Arrays.sort(keys);
    }

    @Override
    public int size() {
      return keys.length;
    }

    @Override
    public long codeAddress(int index) {
      return framesAddress + (keys[index] >> Integer.SIZE);
    }

    @Override
    public long position(int index) {
      return (int) keys[index];
    }
  }
}
