package dev.jfathom.linux.proc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The names of the kernel's functions, loaded on first use. Not thread-safe. */
public final class KernelSymbols {
  /**
   * An address further than this past a symbol is taken to be in unlisted code, since the list
   * gives no sizes.
   */
  private static final long MAX_FUNCTION_SIZE = 128 * 1024;

  /** Marks the padding before each function: half of the list on some kernels, and never run. */
  private static final byte[] PADDING_PREFIX = "__pfx_".getBytes(US_ASCII);

  private static final int TYPICAL_FUNCTIONS = 120 * 1024;
  private static final int TYPICAL_NAME_LENGTH = 24;

  // A line is "address type name", and then a tab and the module, if any.
  private static final int ADDRESS_DIGITS = 16;
  private static final int TYPE_COLUMN = ADDRESS_DIGITS + 1;
  private static final int NAME_COLUMN = TYPE_COLUMN + 2;

  private final Path list;
  private final LongArrayList addresses = new LongArrayList();
  private final IntArrayList nameOffsets = IntArrayList.from(0);
  private final ByteArrayList names = new ByteArrayList();
  private int @Nullable [] byAddress;

  /** The symbols of the running kernel. */
  public KernelSymbols() {
    this(Path.of("/proc/kallsyms"));
  }

  /** The symbols in a file with the format of /proc/kallsyms. */
  KernelSymbols(Path list) {
    this.list = list;
  }

  /**
   * The function that holds an address; null if none does, or the kernel hides its addresses. Makes
   * a new string, so callers cache the answer.
   */
  public @Nullable String name(long address) {
    if (byAddress == null) {
      byAddress = load();
    }
    int low = 0;
    int high = byAddress.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (Long.compareUnsigned(addresses.get(byAddress[middle]), address) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    if (low == 0) {
      return null;
    }
    int symbol = byAddress[low - 1];
    if (Long.compareUnsigned(address - addresses.get(symbol), MAX_FUNCTION_SIZE) >= 0) {
      return null;
    }
    int start = nameOffsets.get(symbol);
    return new String(names.buffer, start, nameOffsets.get(symbol + 1) - start, US_ASCII);
  }

  private int[] load() {
    addresses.ensureCapacity(TYPICAL_FUNCTIONS);
    nameOffsets.ensureCapacity(TYPICAL_FUNCTIONS);
    names.ensureCapacity(TYPICAL_FUNCTIONS * TYPICAL_NAME_LENGTH);
    try (InputStream in = new FileInputStream(list.toFile())) {
      readLines(in);
    } catch (IOException unreadable) {
      return new int[0];
    }
    // Modules follow the kernel proper in no order.
    long[] keys = addresses.buffer;
    return IndirectSort.mergesort(
        0, addresses.size(), (a, b) -> Long.compareUnsigned(keys[a], keys[b]));
  }

  private void readLines(InputStream in) throws IOException {
    byte[] buffer = new byte[64 * 1024];
    int kept = 0;
    for (int count; (count = in.read(buffer, kept, buffer.length - kept)) > 0; ) {
      int filled = kept + count;
      int start = 0;
      for (int at = kept; at < filled; at++) {
        if (buffer[at] == '\n') {
          if (isFunction(buffer, start, at) && !add(buffer, start, at)) {
            return;
          }
          start = at + 1;
        }
      }
      kept = filled - start;
      System.arraycopy(buffer, start, buffer, 0, kept);
    }
  }

  private static boolean isFunction(byte[] line, int start, int end) {
    int name = start + NAME_COLUMN;
    if (name >= end) {
      return false;
    }
    byte type = line[start + TYPE_COLUMN];
    int prefixEnd = Math.min(end, name + PADDING_PREFIX.length);
    return (type == 't' || type == 'T' || type == 'w' || type == 'W')
        && !Arrays.equals(line, name, prefixEnd, PADDING_PREFIX, 0, PADDING_PREFIX.length);
  }

  /** Returns false if the address is hidden, as all the others then are. */
  private boolean add(byte[] line, int start, int end) {
    long address = 0;
    for (int at = start; at < start + ADDRESS_DIGITS; at++) {
      address = address << 4 | (line[at] <= '9' ? line[at] - '0' : line[at] - 'a' + 10);
    }
    if (address == 0) {
      return false;
    }
    int name = start + NAME_COLUMN;
    int nameEnd = name;
    while (nameEnd < end && line[nameEnd] != '\t') {
      nameEnd++;
    }
    addresses.add(address);
    names.add(line, name, nameEnd - name);
    nameOffsets.add(names.size());
    return true;
  }
}
