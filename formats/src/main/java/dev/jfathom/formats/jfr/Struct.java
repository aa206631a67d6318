package dev.jfathom.formats.jfr;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The fields of an event or a constant. An event's are valid until the next of its type. */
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

  /** Stands at an array's length. */
  Decoder array(String field) {
    return chunk.at(number(field));
  }

  /** Empty for null. */
  String text(String field) {
    return text(field, "");
  }

  /** A string, or a constant that wraps one, such as a symbol. */
  String text(String field, String ifNull) {
    Struct holder = type.field(field).isConstant() ? constant(field) : this;
    if (holder == null) {
      return ifNull;
    }
    long position = holder == this ? number(field) : holder.number(0);
    return Objects.requireNonNullElse(chunk.text(position), ifNull);
  }

  /** One of ours, which a file holds by its name. */
  <E extends Enum<E>> E constantOf(Class<E> names, String field) {
    try {
      return Enum.valueOf(names, text(field));
    } catch (IllegalArgumentException e) {
      throw new DamagedChunkException(type.name + " has an unknown " + field);
    }
  }
}
