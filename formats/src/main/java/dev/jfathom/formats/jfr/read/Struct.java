package dev.jfathom.formats.jfr.read;

import dev.jfathom.formats.jfr.ExactText;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The fields of an event or a constant. The next event of the same type overwrites an event's. */
final class Struct {
  final Type type;

  private final Chunk chunk;
  private final long[] values;

  Struct(Chunk chunk, Type type) {
    this.chunk = chunk;
    this.type = type;
    values = new long[type.fields.size()];
  }

  Struct read(Decoder in) {
    in.fields(type, values);
    return this;
  }

  /** A number, or the key of a constant. */
  long number(String field) {
    return values[type.indexOf(field)];
  }

  long number(int fieldIndex) {
    return values[fieldIndex];
  }

  int integer(String field) {
    return (int) number(field);
  }

  @Nullable Struct constant(String field) {
    return chunk.constant(type.field(field).type(), number(field));
  }

  /** The {@link Range} of the constant that the field refers to. */
  long rangeOfConstant(String field) {
    int index = type.indexOf(field);
    return type.fields.get(index).type().constants.get(values[index]);
  }

  /** A decoder that is positioned at the array's length, which its elements follow. */
  Decoder array(String field) {
    return chunk.at(number(field));
  }

  /** The field's string; empty if it is null. */
  String text(String field) {
    return text(field, "");
  }

  String text(String field, String ifNull) {
    return Objects.requireNonNullElse(nullableText(field), ifNull);
  }

  /** The field's string, unescaped by {@link ExactText}; empty if it is null. */
  String exactText(String field) {
    return exactText(field, "");
  }

  String exactText(String field, String ifNull) {
    String spelled = nullableText(field);
    if (spelled == null) {
      return ifNull;
    }
    chunk.charge(spelled.length());
    return ExactText.read(spelled);
  }

  /** A string, or a constant that wraps one, such as a symbol. */
  private @Nullable String nullableText(String field) {
    if (!type.field(field).isConstant()) {
      return chunk.text(number(field));
    }
    Struct holder = constant(field);
    return holder == null ? null : chunk.text(holder.number(0));
  }

  /** The enum constant whose name is stored in the field. */
  <E extends Enum<E>> E constantOf(Class<E> names, String field) {
    try {
      return Enum.valueOf(names, text(field));
    } catch (IllegalArgumentException e) {
      throw new DamagedChunkException(type.name + " has an unknown " + field);
    }
  }
}
