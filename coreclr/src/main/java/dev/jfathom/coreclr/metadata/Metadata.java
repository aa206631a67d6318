package dev.jfathom.coreclr.metadata;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.pe.PeImage;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tables and heaps of an assembly or of a portable PDB. Rows are numbered from 1. */
@SuppressWarnings("EnumOrdinal") // A table's ordinal is its number.
public final class Metadata {
  /** Longer names are treated as unreadable. C# allows 1,023 bytes. */
  static final int MAX_NAME = 1024;

  static final int GUID_SIZE = 16;

  // The root: "BSJB", versions, the length of a text, that text, flags, and a list of streams.
  private static final int MAGIC = 0x424a5342;
  private static final int TEXT_LENGTH_AT = 12;
  private static final int TEXT_AT = 16;
  private static final int STREAM_NAME_AT = 8;
  private static final int MAX_STREAM_NAME = 32;
  private static final int MAX_STREAMS = 16;

  // The header of the tables.
  private static final int FLAGS_AT = 6;
  private static final int PRESENT_AT = 8;
  private static final int SORTED_AT = 16;
  private static final int ROW_COUNTS_AT = 24;
  private static final int HAS_EXTRA_WORD = 0x40;
  private static final int MAX_ROWS = (1 << 24) - 1;

  /** How many rows of an unsorted table are searched. Only a dynamic assembly has such tables. */
  private static final int MAX_UNSORTED_ROWS = 1 << 14;

  private static final int CLI_METADATA_AT = 8;
  private static final PeImage.Range ABSENT = new PeImage.Range(0, 0);

  private final MemoryReader memory;
  private final Map<String, PeImage.Range> streams;
  private final PeImage.Range strings;
  private final PeImage.Range blobs;
  private final long sorted;
  private final int[] rows = new int[Long.SIZE];
  private final long[] starts = new long[Table.values().length];
  private final int[][] offsets = new int[starts.length][];

  private Metadata(MemoryReader memory, Map<String, PeImage.Range> streams, long header) {
    this.memory = memory;
    this.streams = streams;
    strings = stream("#Strings");
    blobs = stream("#Blob");
    sorted = memory.unsigned(header + SORTED_AT, Long.BYTES);
    int flags = memory.u8(header + FLAGS_AT);
    long at = header + ROW_COUNTS_AT;
    for (long left = memory.unsigned(header + PRESENT_AT, Long.BYTES);
        left != 0;
        left &= left - 1) {
      rows[Long.numberOfTrailingZeros(left)] = Math.clamp(memory.s32(at), 0, MAX_ROWS);
      at += Integer.BYTES;
    }
    at += (flags & HAS_EXTRA_WORD) == 0 ? 0 : Integer.BYTES;
    for (Table table : Table.values()) {
      starts[table.ordinal()] = at;
      offsets[table.ordinal()] = Columns.offsetsOf(table, flags, rows);
      at += (long) rows(table) * rowSize(table);
    }
  }

  /** Null unless the image is an assembly. */
  public static @Nullable Metadata of(PeImage image) {
    long header = image.directory(PeImage.CLI_HEADER).address();
    long root = header == 0 ? 0 : image.rangeAt(header + CLI_METADATA_AT).address();
    return root == 0 ? null : at(image.memory(), root);
  }

  /** Null unless metadata starts at the address. */
  public static @Nullable Metadata at(MemoryReader memory, long root) {
    if (memory.s32(root) != MAGIC) {
      return null;
    }
    long at = root + TEXT_AT + memory.u16(root + TEXT_LENGTH_AT) + Short.BYTES;
    int count = Math.min(memory.u16(at), MAX_STREAMS);
    at += Short.BYTES;
    Map<String, PeImage.Range> streams = new HashMap<>();
    for (int i = 0; i < count; i++) {
      String name = memory.string(at + STREAM_NAME_AT, MAX_STREAM_NAME);
      if (name == null) {
        return null;
      }
      long start = root + memory.unsigned(at, Integer.BYTES);
      streams.put(name, new PeImage.Range(start, memory.s32(at + Integer.BYTES)));
      at += STREAM_NAME_AT + ((name.length() + Integer.BYTES) & -Integer.BYTES);
    }
    PeImage.Range tables = streams.getOrDefault("#~", streams.getOrDefault("#-", ABSENT));
    return tables.size() <= 0 ? null : new Metadata(memory, streams, tables.address());
  }

  /** The GUID that the compiler has given this build of the module, in hexadecimal. */
  public String guid() {
    return startOf("#GUID", GUID_SIZE);
  }

  /** Empty if there is no such field. */
  public String fieldName(int row) {
    return string(Table.FIELD, row, Table.FIELD_NAME);
  }

  /** The first bytes of a stream, in hexadecimal; empty if it has fewer. */
  String startOf(String stream, int length) {
    PeImage.Range range = stream(stream);
    byte[] bytes = range.size() < length ? null : memory.bytes(range.address(), length);
    return bytes == null ? "" : HexFormat.of().formatHex(bytes);
  }

  int rows(Table table) {
    return rows[table.ordinal()];
  }

  int cell(Table table, int row, int column) {
    if (row < 1 || row > rows(table)) {
      return 0;
    }
    int[] columns = offsets[table.ordinal()];
    long address = starts[table.ordinal()] + (row - 1L) * rowSize(table) + columns[column];
    return (int) memory.unsigned(address, columns[column + 1] - columns[column]);
  }

  String string(Table table, int row, int column) {
    int index = cell(table, row, column);
    boolean isInside = index > 0 && index < strings.size();
    String text = isInside ? memory.string(strings.address() + index, MAX_NAME) : null;
    return text == null ? "" : text;
  }

  Blob blob(int index) {
    long end = blobs.address() + Math.max(0, blobs.size());
    return new Blob(memory, index < 0 ? end : blobs.address() + index, end);
  }

  /** The first row that has a value in the column by which its table is sorted; 0 if none has. */
  int find(Table table, int column, int value) {
    if ((sorted >>> table.ordinal() & 1) == 0) {
      return IntStream.rangeClosed(1, Math.min(rows(table), MAX_UNSORTED_ROWS))
          .filter(row -> cell(table, row, column) == value)
          .findFirst()
          .orElse(0);
    }
    int low = 1;
    int high = rows(table) + 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (cell(table, middle, column) < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low <= rows(table) && cell(table, low, column) == value ? low : 0;
  }

  private int rowSize(Table table) {
    int[] columns = offsets[table.ordinal()];
    return columns[columns.length - 1];
  }

  private PeImage.Range stream(String name) {
    return streams.getOrDefault(name, ABSENT);
  }
}
