package dev.jfathom.coreclr.metadata;

import java.util.List;
import java.util.stream.Stream;

/** Works out where the columns of a table lie, which depends on the sizes of the other tables. */
final class Columns {
  // In the flags of the tables' header: the heaps whose indexes take four bytes.
  private static final int WIDE_STRINGS = 1;
  private static final int WIDE_GUIDS = 2;
  private static final int WIDE_BLOBS = 4;

  /**
   * One column.
   *
   * @param wideFlag for an index into a heap, the flag that widens it
   * @param targets for a reference, the tables that it can refer to
   */
  private record Column(int leastBytes, int wideFlag, List<Table> targets) {}

  private static final List<List<Column>> BY_TABLE = parseAll();

  private Columns() {}

  /** The offset of each column in a row, and then the size of a row. */
  @SuppressWarnings("EnumOrdinal") // A table's ordinal is its number.
  static int[] offsetsOf(Table table, int flags, int[] rows) {
    List<Column> columns = BY_TABLE.get(table.ordinal());
    int[] offsets = new int[columns.size() + 1];
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      boolean isWide = (flags & column.wideFlag()) != 0;
      int tagBits = Integer.SIZE - Integer.numberOfLeadingZeros(column.targets().size() - 1);
      for (Table target : column.targets()) {
        isWide |= rows[target.ordinal()] >= 1 << (Short.SIZE - tagBits);
      }
      offsets[i + 1] = offsets[i] + (isWide ? Integer.BYTES : column.leastBytes());
    }
    return offsets;
  }

  private static List<List<Column>> parseAll() {
    return Stream.of(Table.values())
        .map(table -> Stream.of(table.columns.split(" ", -1)).map(Columns::parse).toList())
        .toList();
  }

  private static Column parse(String text) {
    return switch (text) {
      case "2", "4" -> new Column(Integer.parseInt(text), 0, List.of());
      case "string" -> new Column(Short.BYTES, WIDE_STRINGS, List.of());
      case "guid" -> new Column(Short.BYTES, WIDE_GUIDS, List.of());
      case "blob" -> new Column(Short.BYTES, WIDE_BLOBS, List.of());
      default ->
          new Column(Short.BYTES, 0, Stream.of(text.split("\\|", -1)).map(Table::valueOf).toList());
    };
  }
}
