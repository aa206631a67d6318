package dev.jfathom.hotspot.meta;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.memory.ReadBatch;
import dev.jfathom.hotspot.layout.MetadataLayout;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Finds the SMAP of a Kotlin class. HotSpot drops the SourceDebugExtension attribute unless a
 * debugger is loaded (classFileParser.cpp). But from 1.8 on, Kotlin repeats the text in an
 * annotation, whose strings stay in the constant pool.
 */
final class SourceMaps {
  private static final byte UTF8_TAG = 1;
  private static final int MAX_POOL_LENGTH = 0xffff;
  private static final byte[] START = SourceMap.START.getBytes(US_ASCII);

  /**
   * The most strings that are joined into one SMAP. A text of more than 64 KiB is split into
   * strings that follow each other in the pool.
   */
  private static final int MAX_PARTS = 16;

  /** The methods of a class share its map. The cache starts afresh at this many characters. */
  private static final int MAX_CACHED_TEXT = 1 << 20;

  private final MemoryReader memory;
  private final MetadataLayout layout;
  private final Symbols symbols;
  private final ReadBatch starts = new ReadBatch();
  private final Map<String, SourceMap> byText = new HashMap<>();
  private int cachedText;

  SourceMaps(MemoryReader memory, MetadataLayout layout, Symbols symbols) {
    this.memory = memory;
    this.layout = layout;
    this.symbols = symbols;
  }

  /** Reads nothing for a class in another language. */
  SourceMap of(long pool, String sourceFile) {
    if (!sourceFile.endsWith(".kt") && !sourceFile.endsWith(".kts")) {
      return SourceMap.NONE;
    }
    int[] strings = stringsIn(pool);
    starts.clear();
    for (int index : strings) {
      starts.add(memory.word(symbols.slot(pool, index)) + layout.symbolBody, START.length);
    }
    memory.read(starts);
    // A redefined class can have the older text too, which comes first.
    for (int i = strings.length - 1; i >= 0; i--) {
      int at = starts.offset(i);
      if (starts.isComplete(i)
          && Arrays.equals(starts.data(), at, at + START.length, START, 0, START.length)) {
        String text = textFrom(pool, strings, i);
        if (text.startsWith(SourceMap.START + sourceFile + "\n")) {
          return parsed(text);
        }
      }
    }
    return SourceMap.NONE;
  }

  /** The indexes of the pool's Utf8 entries. */
  private int[] stringsIn(long pool) {
    int length = Math.clamp(layout.poolLength.readInt(memory, pool), 0, MAX_POOL_LENGTH);
    byte[] tags = memory.bytes(layout.poolTags.read(memory, pool) + layout.byteArrayData, length);
    return tags == null
        ? new int[0]
        : IntStream.range(0, length).filter(i -> tags[i] == UTF8_TAG).toArray();
  }

  private String textFrom(long pool, int[] strings, int first) {
    String text = "";
    int end = Math.min(strings.length, first + MAX_PARTS);
    for (int i = first; i < end && !text.endsWith(SourceMap.END); i++) {
      text += Objects.requireNonNullElse(symbols.inPool(pool, strings[i]), "");
    }
    return text;
  }

  private SourceMap parsed(String text) {
    if (!byText.containsKey(text)) {
      cachedText += text.length();
      if (cachedText > MAX_CACHED_TEXT) {
        byText.clear();
        cachedText = text.length();
      }
    }
    return byText.computeIfAbsent(text, SourceMap::parse);
  }
}
