package dev.jfathom.formats.jfr;

import java.util.List;

/** Converts class names between Java source form, as {@code byte[]}, and VM form, as {@code [B}. */
public final class ClassNames {
  private static final String PRIMITIVE_CODES = "ZBCSIJFD";
  private static final List<String> PRIMITIVES =
      List.of("boolean", "byte", "char", "short", "int", "long", "float", "double");

  private ClassNames() {}

  public static String inVm(String sourceName) {
    int end = sourceName.length();
    while (sourceName.startsWith("[]", end - 2)) {
      end -= 2;
    }
    String element = sourceName.substring(0, end).replace('.', '/');
    String dimensions = "[".repeat((sourceName.length() - end) / 2);
    if (dimensions.isEmpty()) {
      return element;
    }
    int primitive = PRIMITIVES.indexOf(element);
    return dimensions + (primitive < 0 ? "L" + element + ";" : PRIMITIVE_CODES.charAt(primitive));
  }

  public static String inSource(String vmName) {
    int dimensions = 0;
    while (vmName.startsWith("[", dimensions)) {
      dimensions++;
    }
    String element = vmName.substring(dimensions);
    if (dimensions > 0 && element.length() == 1 && PRIMITIVE_CODES.contains(element)) {
      element = PRIMITIVES.get(PRIMITIVE_CODES.indexOf(element));
    } else if (dimensions > 0 && element.startsWith("L") && element.endsWith(";")) {
      element = element.substring(1, element.length() - 1);
    }
    return element.replace('/', '.') + "[]".repeat(dimensions);
  }
}
