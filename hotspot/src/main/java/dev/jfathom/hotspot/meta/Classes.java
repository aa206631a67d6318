package dev.jfathom.hotspot.meta;

import dev.jfathom.core.frame.HiddenClasses;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.Field;
import dev.jfathom.hotspot.layout.MetadataLayout;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads classes: their names, their ancestors, and where their fields are (fieldInfo.hpp). */
public final class Classes {
  public static final int ABSENT = -1;

  private static final Map<String, String> PRIMITIVES =
      Map.of(
          "Z", "boolean", "B", "byte", "C", "char", "S", "short", "I", "int", "J", "long", "F",
          "float", "D", "double");

  private static final int MAX_FIELDS = 0xffff;
  private static final int MAX_ANCESTORS = 64;

  // Up to 20, an entry is six shorts: access, name, signature, initial value, offset low and high.
  private static final int ENTRY_BYTES = 12;
  private static final int NAME_IN_ENTRY = 2;
  private static final int OFFSET_IN_ENTRY = 8;
  private static final int OFFSET_TAG_BITS = 2;

  /** From 21 on, each of these flags (initialised, generic, contended) adds an int to an entry. */
  private static final int FLAGS_WITH_VALUES = 1 | 4 | 16;

  private final MemoryReader memory;
  private final MetadataLayout layout;
  private final Symbols symbols;

  public Classes(MemoryReader memory, MetadataLayout layout) {
    this.memory = memory;
    this.layout = layout;
    symbols = new Symbols(memory, layout);
  }

  /** The class itself or the superclass that has this name; 0 if there is none. */
  public long superclassNamed(long klass, String name) {
    long current = klass;
    for (int i = 0; current != 0 && i < MAX_ANCESTORS; i++) {
      if (name.equals(internalNameOf(current))) {
        return current;
      }
      current = layout.superclass.read(memory, current);
    }
    return 0;
  }

  /** As in {@code java/lang/Thread}; null if there is no class there. */
  public @Nullable String internalNameOf(long klass) {
    return symbols.text(layout.className.read(memory, klass));
  }

  /** As in {@code java.util.Map$Entry} or {@code byte[]}; null if there is no class there. */
  public @Nullable String nameOf(long klass) {
    String name = internalNameOf(klass);
    if (name == null) {
      return null;
    }
    int dimensions = name.lastIndexOf('[') + 1;
    String element = name.substring(dimensions);
    if (dimensions > 0) {
      element =
          element.startsWith("L") && element.endsWith(";")
              ? element.substring(1, element.length() - 1)
              : PRIMITIVES.getOrDefault(element, element);
    }
    return HiddenClasses.stableName(element).replace('/', '.') + "[]".repeat(dimensions);
  }

  public boolean isSubclass(long klass, long ancestor) {
    long current = klass;
    for (int i = 0; current != 0 && current != ancestor && i < MAX_ANCESTORS; i++) {
      current = layout.superclass.read(memory, current);
    }
    return current == ancestor;
  }

  /** The offset of a field that the class itself declares, or {@link #ABSENT}. */
  public int offsetOf(long klass, String name) {
    long pool = layout.classConstants.read(memory, klass);
    long table = layout.fieldTable.read(memory, klass);
    Field count = layout.javaFieldCount;
    return count == null
        ? findInStream(table + layout.byteArrayData, pool, name)
        : findInArray(table + layout.shortArrayData, count.readInt(memory, klass), pool, name);
  }

  private int findInArray(long entries, int count, long pool, String name) {
    for (long i = 0; i < Math.min(count, MAX_FIELDS); i++) {
      long entry = entries + i * ENTRY_BYTES;
      if (name.equals(symbols.inPool(pool, memory.u16(entry + NAME_IN_ENTRY)))) {
        return memory.s32(entry + OFFSET_IN_ENTRY) >> OFFSET_TAG_BITS;
      }
    }
    return ABSENT;
  }

  private int findInStream(long start, long pool, String name) {
    CompressedInts stream = new CompressedInts(memory, layout, start);
    int count = Math.min(stream.next(), MAX_FIELDS);
    stream.next(); // how many fields the VM added after those
    for (int i = 0; i < count; i++) {
      int nameIndex = stream.next();
      stream.next(); // signature
      int offset = stream.next();
      stream.next(); // access flags
      for (int extra = Integer.bitCount(stream.next() & FLAGS_WITH_VALUES); extra > 0; extra--) {
        stream.next();
      }
      if (name.equals(symbols.inPool(pool, nameIndex))) {
        return offset;
      }
    }
    return ABSENT;
  }
}
