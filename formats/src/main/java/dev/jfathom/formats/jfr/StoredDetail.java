package dev.jfathom.formats.jfr;

import dev.jfathom.core.finding.Detail;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A finding's detail as a {@link Schema#NOTE} stores it.
 *
 * @param kind the name of the detail's record
 * @param fields the values of the record's components, by name
 */
public record StoredDetail(String kind, Map<String, String> fields) {
  public static StoredDetail of(Detail detail) {
    Map<String, String> fields = new LinkedHashMap<>();
    try {
      for (RecordComponent field : detail.getClass().getRecordComponents()) {
        fields.put(field.getName(), String.valueOf(field.getAccessor().invoke(detail)));
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot read the fields of " + detail, e);
    }
    return new StoredDetail(detail.getClass().getSimpleName(), fields);
  }

  /** Reads what {@link #fieldLines} wrote. */
  public static StoredDetail parse(String kind, String fieldLines) {
    Map<String, String> fields = new LinkedHashMap<>();
    fieldLines
        .lines()
        .map(line -> line.split("=", 2))
        .filter(parts -> parts.length == 2)
        .forEach(parts -> fields.put(parts[0], ExactText.read(parts[1])));
    return new StoredDetail(kind, fields);
  }

  /**
   * A line {@code NAME=VALUE} for each field. They are stored as one string, because {@code jfr
   * print} fails on an array of our own structs.
   */
  public String fieldLines() {
    return fields.entrySet().stream()
        .map(field -> field.getKey() + "=" + ExactText.spell(field.getValue()))
        .collect(Collectors.joining("\n"));
  }

  /** Every record that implements {@link Detail}. */
  static Stream<Class<?>> kinds() {
    return recordsOf(Detail.class);
  }

  /**
   * Empty if this release does not know the kind, or if a field is missing or malformed. Fields
   * that a later release has added are ignored.
   */
  public Optional<Detail> toDetail() {
    return kinds().filter(type -> type.getSimpleName().equals(kind)).findAny().flatMap(this::build);
  }

  private Optional<Detail> build(Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    Object[] values = new Object[components.length];
    try {
      for (int index = 0; index < components.length; index++) {
        String value = fields.get(components[index].getName());
        if (value == null) {
          return Optional.empty();
        }
        types[index] = components[index].getType();
        values[index] = valueOf(value, types[index]);
      }
      return Optional.of((Detail) type.getConstructor(types).newInstance(values));
    } catch (NumberFormatException malformed) {
      return Optional.empty();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot create a " + kind, e);
    }
  }

  private static Object valueOf(String value, Class<?> type) {
    return switch (type.getName()) {
      case "int" -> Integer.valueOf(value);
      case "long" -> Long.valueOf(value);
      case "double" -> Double.valueOf(value);
      case "boolean" -> Boolean.valueOf(value);
      default -> value;
    };
  }

  private static Stream<Class<?>> recordsOf(Class<?> type) {
    return type.isRecord()
        ? Stream.of(type)
        : Stream.of(type.getPermittedSubclasses()).flatMap(StoredDetail::recordsOf);
  }
}
