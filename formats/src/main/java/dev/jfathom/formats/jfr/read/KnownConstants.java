package dev.jfathom.formats.jfr.read;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.cursors.LongLongCursor;
import dev.jfathom.formats.jfr.Schema;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * The bytes of the constants that name frames, from all the chunks that were added. Each chunk of a
 * recording repeats most of them under the same keys, and comparing them is much cheaper than
 * decoding them again.
 */
final class KnownConstants {
  private static final List<Schema> TYPES =
      List.of(
          Schema.STRING,
          Schema.SYMBOL,
          Schema.CLASS,
          Schema.METHOD,
          Schema.EXACT_METHOD,
          Schema.FRAME_TYPE,
          Schema.RUNTIME,
          Schema.SEGMENT);

  /**
   * The most bytes that are kept, which is room for about 200,000 methods. A target that keeps
   * defining classes can have many more.
   */
  private static final int MAX_BYTES = 16 << 20;

  private final ByteArrayList bytes = new ByteArrayList();

  /** For each key, the {@link Range} of its constant in {@link #bytes}. */
  private final Map<Schema, LongLongHashMap> ranges = new EnumMap<>(Schema.class);

  private final List<String> layouts;

  /** Starts with no constants, for chunks that define their types as this one does. */
  KnownConstants(Chunk chunk) {
    layouts = layouts(chunk);
  }

  /**
   * Adds the chunk's constants. Returns false if a key means something else in this chunk than in
   * an earlier one, or if there is no room. This object is then of no further use.
   */
  boolean add(Chunk chunk) {
    if (!layouts.equals(layouts(chunk))) {
      return false;
    }
    for (Schema schema : TYPES) {
      Type type = chunk.type(schema.typeName);
      if (type != null
          && !add(chunk, type, ranges.computeIfAbsent(schema, _ -> new LongLongHashMap()))) {
        return false;
      }
    }
    return true;
  }

  private boolean add(Chunk chunk, Type type, LongLongHashMap known) {
    for (LongLongCursor constant : type.constants) {
      long earlier = known.get(constant.key);
      int length = Range.length(constant.value);
      if (earlier == Range.NONE && length <= MAX_BYTES - bytes.size()) {
        known.put(constant.key, Range.of(bytes.size(), length));
        chunk.copy(constant.value, bytes);
      } else if (!chunk.matches(constant.value, bytes, earlier)) {
        return false;
      }
    }
    return true;
  }

  private static List<String> layouts(Chunk chunk) {
    List<String> layouts = new ArrayList<>();
    TYPES.forEach(schema -> layouts.add(layout(chunk, schema)));
    layouts.add(layout(chunk, Schema.STACK_TRACE));
    layouts.add(layout(chunk, Schema.STACK_FRAME));
    return layouts;
  }

  private static String layout(Chunk chunk, Schema schema) {
    Type type = chunk.type(schema.typeName);
    return type == null ? "" : type.layout();
  }
}
