package dev.jfathom.core.frame;

import java.util.regex.Pattern;

/**
 * Names the classes that a JVM generates, such as those of lambdas, so that runs can be compared.
 */
public final class HiddenClasses {
  /** A lambda's counter, an address, and the hash that some profilers add. */
  private static final Pattern VARYING_SUFFIX =
      Pattern.compile("((?<=\\$\\$Lambda)\\$\\d++)?([+/.]0x\\p{XDigit}++)?([/.]\\d++)?$");

  private HiddenClasses() {}

  /** Any other class keeps its name. */
  public static String stableName(String className) {
    boolean mayVary = className.contains("$$Lambda") || className.contains("0x");
    return mayVary ? VARYING_SUFFIX.matcher(className).replaceFirst("") : className;
  }
}
