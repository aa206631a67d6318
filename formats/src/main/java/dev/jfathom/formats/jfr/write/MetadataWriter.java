package dev.jfathom.formats.jfr.write;

import dev.jfathom.formats.jfr.Element;
import dev.jfathom.formats.jfr.Schema;
import dev.jfathom.formats.jfr.Wire;
import java.util.LinkedHashMap;
import java.util.Map;

/** Describes the {@link Schema} to readers. */
final class MetadataWriter {
  private static final Encoder DESCRIPTION = new MetadataWriter().describe();

  /**
   * The metadata's id. Readers skip metadata that has the same id as the previous chunk's, so the
   * id is a hash of the metadata.
   */
  private static final int ID = DESCRIPTION.view().hashCode();

  private final Map<String, Integer> strings = new LinkedHashMap<>();
  private final Encoder tree = new Encoder();

  private MetadataWriter() {}

  static Encoder event(long ticks) {
    return new Encoder()
        .number(Wire.METADATA_EVENT)
        .number(ticks)
        .number(0)
        .integer(ID)
        .append(DESCRIPTION);
  }

  private Encoder describe() {
    Element types = new Element("metadata");
    for (Schema type : Schema.values()) {
      types.add(type(type));
    }
    Element region = new Element("region").set("locale", "en_US").set("gmtOffset", 0);
    encode(new Element("root").add(types).add(region));
    Encoder description = new Encoder().number(strings.size());
    strings.keySet().forEach(description::text);
    return description.append(tree);
  }

  private static Element type(Schema type) {
    Element element = new Element("class").set("name", type.typeName).set("id", type.id());
    switch (type.role) {
      case VALUE -> {}
      case WRAPPER -> element.set("simpleType", true);
      case EVENT -> element.set("superType", "jdk.jfr.Event").add(label(type.typeName));
      case ANNOTATION, UNIT -> element.set("superType", "java.lang.annotation.Annotation");
    }
    if (type.role == Schema.Role.UNIT) {
      element.add(annotation(Schema.CONTENT_TYPE));
    }
    for (String field : type.fields()) {
      Element described = field(field.split(" ", -1));
      element.add(
          type.role == Schema.Role.EVENT ? described.add(label(described.get("name"))) : described);
    }
    return element;
  }

  private static Element field(String[] words) {
    Schema type = Schema.valueOf(words[0].replace("*", "").replace("[]", ""));
    Element field = new Element("field").set("name", words[1]).set("class", type.id());
    if (words[0].endsWith("*")) {
      field.set("constantPool", true);
    } else if (words[0].endsWith("[]")) {
      field.set("dimension", 1);
    }
    return words.length > 2 ? field.add(unit(words[2])) : field;
  }

  private static Element unit(String unit) {
    return switch (unit) {
      case "time" -> annotation(Schema.TIMESTAMP).set("value", "TICKS");
      case "date" -> annotation(Schema.TIMESTAMP).set("value", "MILLISECONDS_SINCE_EPOCH");
      case "span" -> annotation(Schema.TIMESPAN).set("value", "TICKS");
      case "nanos" -> annotation(Schema.TIMESPAN).set("value", "NANOSECONDS");
      case "bytes" -> annotation(Schema.DATA_AMOUNT).set("value", "BYTES");
      default -> throw new IllegalArgumentException(unit);
    };
  }

  /** The last part of a name, in words. */
  private static Element label(String name) {
    String words = name.substring(name.lastIndexOf('.') + 1).replaceAll("(?<=[a-z])(?=[A-Z])", " ");
    return annotation(Schema.LABEL)
        .set("value", Character.toUpperCase(words.charAt(0)) + words.substring(1));
  }

  private static Element annotation(Schema type) {
    return new Element("annotation").set("class", type.id());
  }

  private void encode(Element element) {
    tree.number(index(element.name())).number(element.attributes().size());
    element.attributes().forEach((name, value) -> tree.number(index(name)).number(index(value)));
    tree.number(element.children().size());
    element.children().forEach(this::encode);
  }

  private int index(String string) {
    return strings.computeIfAbsent(string, _ -> strings.size());
  }
}
