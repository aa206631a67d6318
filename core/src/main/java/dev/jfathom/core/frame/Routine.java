package dev.jfathom.core.frame;

/**
 * A method or function. A part that is unknown or does not apply is empty. Every part is text from
 * the target, and may hold any character.
 *
 * @param owner a class as {@code java/lang/Thread}, or a library's file name
 * @param name demangled and without arguments; empty for native code that has no symbol
 * @param signature a Java descriptor, the form of another runtime, or what follows a C++ name, as
 *     {@code (int) const}
 */
public record Routine(String owner, String name, String signature, String sourceFile) {
  /** A stub, a kernel function or a marker. */
  public static Routine named(String name) {
    return new Routine("", name, "", "");
  }
}
