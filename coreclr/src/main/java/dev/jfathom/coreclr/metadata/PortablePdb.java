package dev.jfathom.coreclr.metadata;

import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.MemoryReader;
import org.jspecify.annotations.Nullable;

/** The files and lines of an assembly's methods. */
public final class PortablePdb {
  private static final int MAX_SEQUENCE_POINTS = 1 << 16;
  private static final int MAX_PATH_PARTS = 256;

  /** A line in a file, which is named without its folder. */
  public record Place(String file, int line) {}

  private final Metadata metadata;

  private PortablePdb(Metadata metadata) {
    this.metadata = metadata;
  }

  /** Null unless the bytes, from address 0 on, are the portable PDB with this GUID. */
  public static @Nullable PortablePdb open(Memory bytes, String guid) {
    Metadata metadata = Metadata.at(new MemoryReader(bytes, Long.BYTES), 0);
    return metadata != null && metadata.startOf("#Pdb", Metadata.GUID_SIZE).equals(guid)
        ? new PortablePdb(metadata)
        : null;
  }

  /**
   * The last statement that starts at or before an offset in a method's IL, or else its first. Null
   * if the method has no statements.
   */
  public @Nullable Place placeOf(int method, int ilOffset) {
    Table table = Table.METHOD_DEBUG_INFORMATION;
    Blob points = metadata.blob(metadata.cell(table, method, Table.METHOD_SEQUENCE_POINTS));
    points.unsigned(); // the signature of the local variables
    int document = metadata.cell(table, method, Table.METHOD_DOCUMENT);
    document = document == 0 ? points.unsigned() : document;
    int offset = 0;
    int line = 0;
    int lineDocument = 0;
    for (int i = 0; i < MAX_SEQUENCE_POINTS && points.hasMore(); i++) {
      int step = points.unsigned();
      if (i > 0 && step == 0) {
        document = points.unsigned();
        continue;
      }
      offset += step;
      if (offset > ilOffset && lineDocument != 0) {
        break;
      }
      // A statement has an extent and a start. The first start is absolute, and each later one is
      // relative. Code that the compiler has added has an extent of 0, and no start.
      int lines = points.unsigned();
      int columns = points.unsigned();
      if (lines != 0 || columns != 0) {
        line += lineDocument == 0 ? points.unsigned() : points.signed();
        points.unsigned(); // the column
        lineDocument = document;
      }
    }
    return line > 0 ? new Place(fileName(lineDocument), line) : null;
  }

  /** A path is stored as its separator and its parts. */
  private String fileName(int document) {
    Blob path = metadata.blob(metadata.cell(Table.DOCUMENT, document, Table.DOCUMENT_NAME));
    path.u8();
    int last = 0;
    for (int i = 0; i < MAX_PATH_PARTS && path.hasMore(); i++) {
      last = path.unsigned();
    }
    return metadata.blob(last).text(Metadata.MAX_NAME);
  }
}
