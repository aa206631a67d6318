package dev.jfathom.formats.jfr.read;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.formats.jfr.Element;
import dev.jfathom.formats.jfr.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads a chunk's description of its types. */
final class MetadataReader {
  /**
   * The deepest nesting that is accepted. Real metadata is five levels deep: root, metadata, class,
   * field and annotation.
   */
  private static final int MAX_NESTING = 16;

  private static final String OLD_EVENTS = "com.oracle.jdk.";
  private static final String OLD_TYPES = "com.oracle.jfr.types.";

  private final Decoder in;
  private final List<String> strings = new ArrayList<>();

  private MetadataReader(Decoder in) {
    this.in = in;
  }

  /** The types by their ids, from a decoder that is positioned at the metadata event. */
  static LongObjectHashMap<Type> read(Decoder in) {
    in.number();
    if (in.number() != Wire.METADATA_EVENT) {
      throw new DamagedChunkException("its metadata is missing");
    }
    // The event's time, duration and id.
    in.number();
    in.number();
    in.number();
    return new MetadataReader(in).types();
  }

  private LongObjectHashMap<Type> types() {
    for (int left = in.count(); left > 0; left--) {
      strings.add(Objects.requireNonNullElse(in.text(), ""));
    }
    List<Element> classes = new ArrayList<>();
    element(0).children("metadata").forEach(all -> classes.addAll(all.children("class")));
    LongObjectHashMap<Type> types = new LongObjectHashMap<>();
    for (Element described : classes) {
      long id = id(described, "id");
      types.put(id, new Type(id, currentName(described.get("name"))));
    }
    for (Element described : classes) {
      Type type = types.get(id(described, "id"));
      for (Element field : described.children("field")) {
        Type fieldType = types.get(id(field, "class"));
        if (fieldType == null) {
          throw new DamagedChunkException("a field of " + type.name + " has no type");
        }
        boolean isConstant = field.get("constantPool").equals("true");
        boolean isArray = field.get("dimension").equals("1");
        type.add(field.get("name"), new Type.Field(fieldType, isConstant, isArray));
      }
    }
    return types;
  }

  private Element element(int nesting) {
    if (nesting == MAX_NESTING) {
      throw new DamagedChunkException("its metadata is nested too deeply");
    }
    Element element = new Element(string());
    for (int left = in.count(); left > 0; left--) {
      element.set(string(), string());
    }
    for (int left = in.count(); left > 0; left--) {
      element.add(element(nesting + 1));
    }
    return element;
  }

  private String string() {
    long index = in.number();
    if (index < 0 || index >= strings.size()) {
      throw new DamagedChunkException("its metadata lacks a string");
    }
    return strings.get((int) index);
  }

  /**
   * A type's name as later releases spell it. JDK 9 and 10 have the same types, in other packages.
   */
  private static String currentName(String name) {
    if (name.startsWith(OLD_EVENTS)) {
      return "jdk." + name.substring(OLD_EVENTS.length());
    }
    return name.startsWith(OLD_TYPES) ? "jdk.types." + name.substring(OLD_TYPES.length()) : name;
  }

  private static long id(Element element, String attribute) {
    try {
      return Long.parseLong(element.get(attribute));
    } catch (NumberFormatException e) {
      throw new DamagedChunkException("a type has no id");
    }
  }
}
