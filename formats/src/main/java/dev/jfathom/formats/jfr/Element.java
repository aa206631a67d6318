package dev.jfathom.formats.jfr;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A node of the tree in which a chunk describes its types. */
record Element(String name, Map<String, String> attributes, List<Element> children) {
  Element(String name) {
    this(name, new LinkedHashMap<>(), new ArrayList<>());
  }

  Element set(String attribute, Object value) {
    attributes.put(attribute, value.toString());
    return this;
  }

  Element add(Element child) {
    children.add(child);
    return this;
  }

  /** Empty if there is none. */
  String get(String attribute) {
    return attributes.getOrDefault(attribute, "");
  }

  List<Element> children(String childName) {
    return children.stream().filter(child -> child.name.equals(childName)).toList();
  }
}
