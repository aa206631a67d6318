package dev.jfathom.formats.html;

import dev.jfathom.core.SafeText;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.zip.Deflater;
import java.util.zip.DeflaterInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.SerializableString;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.io.CharacterEscapes;
import tools.jackson.core.json.JsonFactory;

/**
 * The JSON inside a page, as the viewer's {@code data/page-data.js} describes it. All text is
 * {@link SafeText}. A column is little-endian numbers, deflated, in base 64.
 */
final class PageJson {
  private static final int UNKNOWN_LENGTH = -1;
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .characterEscapes(new ScriptElementEscapes())
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  /** Writes the properties of the page's one object. */
  interface Content {
    void writeTo(PageJson json) throws IOException;
  }

  /** Writes the properties of the object for an item. */
  interface Properties<T> {
    void write(T item) throws IOException;
  }

  private final JsonGenerator generator;

  private PageJson(JsonGenerator generator) {
    this.generator = generator;
  }

  static void write(OutputStream out, Content content) throws IOException {
    try (JsonGenerator generator = FACTORY.createGenerator(ObjectWriteContext.empty(), out)) {
      generator.writeStartObject();
      content.writeTo(new PageJson(generator));
      generator.writeEndObject();
    } catch (JacksonIOException e) {
      throw e.getCause();
    }
  }

  /** The name of an enum constant as the viewer's code spells it. */
  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  void text(String name, String text) {
    generator.writeStringProperty(name, SafeText.of(text));
  }

  void texts(String name, Iterable<String> texts) {
    generator.writeArrayPropertyStart(name);
    texts.forEach(text -> generator.writeString(SafeText.of(text)));
    generator.writeEndArray();
  }

  void number(String name, long number) {
    generator.writeNumberProperty(name, number);
  }

  void fraction(String name, double number) {
    generator.writeNumberProperty(name, number);
  }

  void flag(String name, boolean flag) {
    generator.writeBooleanProperty(name, flag);
  }

  <T> void object(String name, T item, Properties<T> properties) throws IOException {
    generator.writeObjectPropertyStart(name);
    properties.write(item);
    generator.writeEndObject();
  }

  <T> void objects(String name, Iterable<T> items, Properties<T> properties) throws IOException {
    generator.writeArrayPropertyStart(name);
    for (T item : items) {
      generator.writeStartObject();
      properties.write(item);
      generator.writeEndObject();
    }
    generator.writeEndArray();
  }

  void intColumn(String name, int length, IntUnaryOperator valueAt) {
    intColumn(name, length, _ -> true, valueAt);
  }

  /** A column of the values at the wanted indexes, which are asked for once each, in order. */
  void intColumn(String name, int length, IntPredicate wanted, IntUnaryOperator valueAt) {
    pack(name, new ColumnStream(length, wanted, (out, at) -> out.putInt(valueAt.applyAsInt(at))));
  }

  void doubleColumn(String name, int length, IntToDoubleFunction valueAt) {
    doubleColumn(name, length, _ -> true, valueAt);
  }

  /**
   * A column of doubles, written as {@link #intColumn(String, int, IntPredicate, IntUnaryOperator)}
   * writes ints.
   */
  void doubleColumn(String name, int length, IntPredicate wanted, IntToDoubleFunction valueAt) {
    pack(
        name,
        new ColumnStream(length, wanted, (out, at) -> out.putDouble(valueAt.applyAsDouble(at))));
  }

  private void pack(String name, ColumnStream values) {
    try (Deflater deflater = new Deflater()) {
      generator.writeName(name);
      generator.writeBinary(
          new DeflaterInputStream(values, deflater, ColumnStream.BUFFER_BYTES), UNKNOWN_LENGTH);
    }
  }

  /**
   * Escapes the less-than sign, the only character that can start markup inside a script element.
   */
  private static final class ScriptElementEscapes extends CharacterEscapes {
    private static final long serialVersionUID = 1;

    @Override
    public int[] getEscapeCodesForAscii() {
      int[] escapes = standardAsciiEscapesForJSON();
      escapes['<'] = ESCAPE_STANDARD;
      return escapes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return null;
    }
  }
}
