package dev.jfathom.formats.jfr;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A node of the tree in which a chunk describes its types. */
public record Element(String name, Map<String, String> attributes, List<Element> children) {
  public Element(String name) {
    this(name, new LinkedHashMap<>(), new ArrayList<>());
  }

  public Element set(String attribute, Object value) {
    attributes.put(attribute, value.toString());
    return this;
  }

  public Element add(Element child) {
    children.add(child);
    return this;
  }

  /** The attribute's value, or the empty string if it is missing. */
  public String get(String attribute) {
    return attributes.getOrDefault(attribute, "");
  }

  public List<Element> children(String childName) {
    return children.stream().filter(child -> child.name.equals(childName)).toList();
  }
}
