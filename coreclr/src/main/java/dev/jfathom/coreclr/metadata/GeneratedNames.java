package dev.jfathom.coreclr.metadata;

/**
 * Traces a name that the C# compiler has made up back to the method that the user wrote. Such a
 * name is the original in angle brackets, a letter for its kind, and a suffix:
 *
 * <pre>{@code
 * <Run>d__3           Run            the state machine of an async method or an iterator
 * <Run>b__3_1         Run.lambda#1
 * <Run>g__Check|3_0   Run.Check      a local function
 * <Main>$             Main           top-level statements
 * }</pre>
 */
public final class GeneratedNames {
  private static final String SEPARATOR = "__";

  private GeneratedNames() {}

  public static boolean isGenerated(String name) {
    return name.startsWith("<");
  }

  public static boolean isStateMachine(String typeName) {
    return kindOf(typeName) == 'd';
  }

  /** Any other name stays as it is. */
  public static String asWritten(String name) {
    return asWritten(name, 0);
  }

  /** What is between the brackets. In a type's name, the compiler has replaced dots by dashes. */
  static String original(String name) {
    return name.substring(1, name.lastIndexOf('>')).replace('-', '.');
  }

  private static String asWritten(String name, int nesting) {
    char kind = nesting < TypeNames.MAX_NESTING ? kindOf(name) : 0;
    if (kind == 0) {
      return name;
    }
    String outer = asWritten(original(name), nesting + 1);
    int separator = name.indexOf(SEPARATOR, name.lastIndexOf('>'));
    String suffix = separator < 0 ? "" : name.substring(separator + SEPARATOR.length());
    return switch (kind) {
      case 'd', '$' -> outer;
      case 'b' -> outer + ".lambda#" + suffix.substring(suffix.lastIndexOf('_') + 1);
      case 'g' -> outer + "." + suffix.split("\\|", -1)[0];
      default -> name;
    };
  }

  /** 0 for a name that has no original. */
  private static char kindOf(String name) {
    int end = name.lastIndexOf('>');
    return isGenerated(name) && end > 1 && end + 1 < name.length() ? name.charAt(end + 1) : 0;
  }
}
