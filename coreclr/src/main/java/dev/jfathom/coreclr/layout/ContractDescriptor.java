package dev.jfathom.coreclr.layout;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.memory.MemoryReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/**
 * Reads the runtime's description of its own data structures, which is JSON with a table of
 * pointers (docs/design/datacontracts/contract-descriptor.md).
 */
public final class ContractDescriptor {
  static final String SYMBOL = "DotNetRuntimeContractDescriptor";

  /** "DNCCDAC". */
  private static final long MAGIC = 0x0043414443434e44L;

  private static final int JSON_SIZE_AT = 12;
  private static final int JSON_AT = 16;
  private static final int POINTER_COUNT_AT = 24;
  private static final int POINTERS_AT = 32;
  private static final int MAX_JSON = 1 << 20;

  private final MemoryReader memory;
  private final long header;
  private final Map<String, Long> values = new HashMap<>();

  private ContractDescriptor(MemoryReader memory, long header) {
    this.memory = memory;
    this.header = header;
  }

  /**
   * Returns the numbers by their names: {@code Type.Field} for an offset, {@code Type.!} for a
   * size, a global's own name, and {@code contracts.Name} for a contract's version.
   *
   * @throws SetupException if there is no valid descriptor at the address
   */
  public static Map<String, Long> read(MemoryReader memory, long header) {
    int size = memory.s32(header + JSON_SIZE_AT);
    boolean isValid = memory.word(header) == MAGIC && size > 0 && size <= MAX_JSON;
    byte[] json = isValid ? memory.bytes(memory.word(header + JSON_AT), size) : null;
    if (json == null) {
      throw new SetupException("its contract descriptor cannot be read");
    }
    try (JsonParser parser = new JsonFactory().createParser(ObjectReadContext.empty(), json)) {
      parser.nextToken();
      ContractDescriptor descriptor = new ContractDescriptor(memory, header);
      descriptor.take(valueOf(parser));
      return descriptor.values;
    } catch (JacksonException damage) {
      throw new SetupException("its contract descriptor is not valid JSON", damage);
    }
  }

  private void take(Object root) {
    Map<?, ?> parts = asMap(root);
    asMap(parts.get("types"))
        .forEach((type, fields) ->
            asMap(fields).forEach((field, value) -> put(type + "." + field, untyped(value))));
    asMap(parts.get("globals")).forEach((name, value) -> put(name.toString(), untyped(value)));
    asMap(parts.get("contracts")).forEach((name, value) -> put("contracts." + name, value));
  }

  /** A list of one number is an index into the pointers. A text that is no number is left out. */
  private void put(String name, Object value) {
    if (value instanceof List<?> list && list.size() == 1) {
      numberIn(list.getFirst()).stream()
          .filter(index -> index >= 0 && index < memory.s32(header + POINTER_COUNT_AT))
          .map(index -> memory.word(memory.word(header + POINTERS_AT) + index * Long.BYTES))
          .forEach(pointer -> values.put(name, pointer));
    } else {
      numberIn(value).ifPresent(number -> values.put(name, number));
    }
  }

  /** A value can be paired with its type. */
  private static Object untyped(Object value) {
    return value instanceof List<?> pair && pair.size() == 2 ? pair.getFirst() : value;
  }

  private static OptionalLong numberIn(Object value) {
    try {
      return OptionalLong.of(Long.decode(value.toString()));
    } catch (NumberFormatException _) {
      return OptionalLong.empty();
    }
  }

  private static Map<?, ?> asMap(@Nullable Object value) {
    return value instanceof Map<?, ?> map ? map : Map.of();
  }

  /** The value that starts at the current token: a map, a list or a text. */
  private static Object valueOf(JsonParser parser) {
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      Map<String, Object> map = new HashMap<>();
      for (String name; (name = parser.nextName()) != null; ) {
        parser.nextToken();
        map.put(name, valueOf(parser));
      }
      return map;
    }
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      List<Object> list = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        list.add(valueOf(parser));
      }
      return list;
    }
    return String.valueOf(parser.getString());
  }
}
