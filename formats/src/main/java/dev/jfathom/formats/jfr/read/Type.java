package dev.jfathom.formats.jfr.read;

import com.carrotsearch.hppc.LongLongHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A type as one chunk describes it, with the chunk's constant pool for that type. */
final class Type {
  /** How a value is stored. */
  enum Form {
    NUMBER,
    BYTE,
    FLOAT,
    DOUBLE,
    STRING,
    FIELDS
  }

  /** If {@code isConstant}, the field stores a key into its type's constant pool. */
  record Field(Type type, boolean isConstant, boolean isArray) {
    /** Whether the field, or each element if it is an array, is stored as one number. */
    boolean holdsNumbers() {
      return isConstant || type.form == Form.NUMBER;
    }
  }

  final long id;
  final String name;
  final Form form;
  final List<Field> fields = new ArrayList<>();

  /** The {@link Range} of each constant in the chunk, by key. */
  final LongLongHashMap constants = new LongLongHashMap();

  private final Map<String, Integer> fieldIndexes = new HashMap<>();
  private boolean hasOnlyNumbers;

  Type(long id, String name) {
    this.id = id;
    this.name = name;
    form =
        switch (name) {
          case "char", "short", "int", "long" -> Form.NUMBER;
          case "boolean", "byte" -> Form.BYTE;
          case "float" -> Form.FLOAT;
          case "double" -> Form.DOUBLE;
          case "java.lang.String" -> Form.STRING;
          default -> Form.FIELDS;
        };
  }

  void add(String fieldName, Field field) {
    // Callers look fields up by literals, which equal an interned name without being compared.
    fieldIndexes.put(fieldName.intern(), fields.size());
    hasOnlyNumbers =
        (fields.isEmpty() ? form == Form.FIELDS : hasOnlyNumbers)
            && field.holdsNumbers()
            && !field.isArray();
    fields.add(field);
  }

  /** Whether a value is a run of numbers, one for each field, as a stack frame is. */
  boolean hasOnlyNumbers() {
    return hasOnlyNumbers;
  }

  /** Describes the fields, so that the definitions of a type in two chunks can be compared. */
  String layout() {
    StringBuilder layout = new StringBuilder();
    new TreeMap<>(fieldIndexes).forEach((field, at) -> layout.append(field).append(at).append(' '));
    for (Field field : fields) {
      layout.append(field.type.name).append(field.isConstant ? "*" : "");
      layout.append(field.isArray ? "[] " : " ");
    }
    return layout.toString();
  }

  boolean has(String fieldName) {
    return fieldIndexes.containsKey(fieldName);
  }

  int indexOf(String fieldName) {
    Integer index = fieldIndexes.get(fieldName);
    if (index == null) {
      throw new DamagedChunkException(name + " has no field " + fieldName);
    }
    return index;
  }

  Field field(String fieldName) {
    return fields.get(indexOf(fieldName));
  }
}
