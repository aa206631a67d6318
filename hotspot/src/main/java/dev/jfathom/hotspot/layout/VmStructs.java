package dev.jfathom.hotspot.layout;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.LibrarySymbols;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The tables in which HotSpot describes its own fields, types and constants (vmStructs.cpp). A
 * lookup takes the names that a thing has had in different releases, and finds the one present.
 */
final class VmStructs {
  private static final String CALL_STUB_RETURN = "StubRoutines::_call_stub_return_address";

  private static final String CURE = "; run the program on HotSpot 8 to 25";

  /** The most entries that are read of a table. The longest has about a thousand. */
  private static final int MAX_ENTRIES = 20_000;

  private static final int MAX_NAME_LENGTH = 160;
  private static final int MAX_STRUCTURE_SIZE = 1 << 20;

  /** The location is an address for a static field, and otherwise an offset. */
  private record Entry(long location, long typeName) {}

  private final MemoryReader memory;
  private final LibrarySymbols symbols;
  private final Map<String, Entry> fields = new HashMap<>();
  private final Map<String, Long> sizes = new HashMap<>();
  private final Map<String, Long> constants = new HashMap<>();

  private VmStructs(MemoryReader memory, LibrarySymbols symbols) {
    this.memory = memory;
    this.symbols = symbols;
  }

  /** Empty while the VM has not yet parsed its flags and set up its code cache. */
  static Optional<VmStructs> read(MemoryReader memory, LibrarySymbols symbols) {
    VmStructs structs = new VmStructs(memory, symbols);
    long terminator = structs.readFields();
    memory.forget();
    // Static initialisers fill the table, so it may have grown while we read it.
    if (memory.word(structs.address(CALL_STUB_RETURN)) == 0 || memory.word(terminator) != 0) {
      return Optional.empty();
    }
    structs.readNumbers("Type", "TypeName", "Size", Long.BYTES, structs.sizes);
    structs.readNumbers("IntConstant", "Name", "Value", Integer.BYTES, structs.constants);
    structs.readNumbers("LongConstant", "Name", "Value", Long.BYTES, structs.constants);
    return Optional.of(structs);
  }

  long callStubReturnAddress() {
    return memory.word(address(CALL_STUB_RETURN));
  }

  boolean has(String field) {
    return fields.containsKey(field);
  }

  /** The address of a static field. */
  long address(String... names) {
    return entry(names).location();
  }

  /** The offset of a field that is a structure or array itself. */
  int offset(String... names) {
    return bounded(entry(names).location(), names[0]);
  }

  /** An integer or pointer field, as wide as its declared type. */
  Field field(String... names) {
    String type = typeName(names);
    long width =
        type.isEmpty() || type.endsWith("*") ? memory.wordSize() : sizes.getOrDefault(type, 0L);
    if (Long.bitCount(width) != 1 || width > Long.BYTES) {
      throw unsupported("a usable type for " + names[0]);
    }
    return new Field(offset(names), (int) width);
  }

  String typeName(String... names) {
    return text(entry(names).typeName()).replace("volatile ", "").replace("const", "").strip();
  }

  @Nullable Field fieldIfPresent(String... names) {
    for (String name : names) {
      if (has(name)) {
        return field(name);
      }
    }
    return null;
  }

  int size(String... types) {
    return bounded(lookUp(sizes, types), types[0]);
  }

  long constant(String name, long fallback) {
    return constants.getOrDefault(name, fallback);
  }

  /** Passes if the constant is not exported. */
  void requireConstant(String name, long expected) {
    long actual = constant(name, expected);
    if (actual != expected) {
      throw new SetupException(
          "unsupported JVM: it has changed " + name + " from " + expected + " to " + actual + CURE);
    }
  }

  boolean hasType(String type) {
    return sizes.containsKey(type);
  }

  private Entry entry(String... names) {
    return lookUp(fields, names);
  }

  private static <T> T lookUp(Map<String, T> table, String... names) {
    for (String name : names) {
      T value = table.get(name);
      if (value != null) {
        return value;
      }
    }
    throw unsupported(String.join(" or ", names));
  }

  private static int bounded(long value, String name) {
    if (value < 0 || value > MAX_STRUCTURE_SIZE) {
      throw unsupported("a sensible value for " + name);
    }
    return (int) value;
  }

  private long readFields() {
    long typeName = variable("StructEntryTypeNameOffset");
    long fieldName = variable("StructEntryFieldNameOffset");
    long typeString = variable("StructEntryTypeStringOffset");
    long isStatic = variable("StructEntryIsStaticOffset");
    long offset = variable("StructEntryOffsetOffset");
    long address = variable("StructEntryAddressOffset");
    return forEachEntry(
        "Struct",
        typeName,
        entry -> {
          String name =
              text(memory.word(entry + typeName)) + "::" + text(memory.word(entry + fieldName));
          long location =
              memory.s32(entry + isStatic) != 0
                  ? memory.word(entry + address)
                  : memory.unsigned(entry + offset, Long.BYTES);
          fields.put(name, new Entry(location, memory.word(entry + typeString)));
        });
  }

  private void readNumbers(
      String table, String nameColumn, String valueColumn, int width, Map<String, Long> into) {
    long name = variable(table + "Entry" + nameColumn + "Offset");
    long value = variable(table + "Entry" + valueColumn + "Offset");
    forEachEntry(
        table,
        name,
        entry -> {
          long number = memory.unsigned(entry + value, width);
          into.put(text(memory.word(entry + name)), width == Integer.BYTES ? (int) number : number);
        });
  }

  /** Returns the address of the null name that ends the table. */
  private long forEachEntry(String table, long nameOffset, LongConsumer action) {
    long entry = memory.word(symbol(table + "s"));
    long stride = variable(table + "EntryArrayStride");
    for (int i = 0; i < MAX_ENTRIES && stride > 0 && memory.word(entry + nameOffset) != 0; i++) {
      action.accept(entry);
      entry += stride;
    }
    return entry + nameOffset;
  }

  private long variable(String name) {
    return memory.unsigned(symbol(name), Long.BYTES);
  }

  private long symbol(String name) {
    String symbol = "gHotSpotVM" + name;
    return symbols.addressOf(symbol).orElseThrow(() -> unsupported(symbol));
  }

  private String text(long address) {
    String text = memory.string(address, MAX_NAME_LENGTH);
    return text == null ? "" : text;
  }

  private static SetupException unsupported(String missing) {
    return new SetupException("unsupported JVM: its libjvm.so does not export " + missing + CURE);
  }
}
