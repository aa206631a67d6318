package dev.jfathom.core.frame;

import org.jspecify.annotations.Nullable;

/**
 * A method or function. A part that is unknown or does not apply is empty. Every part is text from
 * the target, and may hold any character.
 *
 * @param owner a class as {@code java/lang/Thread}, or a library's file name
 * @param name demangled and without arguments; empty for native code that has no symbol
 * @param signature a Java descriptor, the form of another runtime, or what follows a C++ name, as
 *     {@code (int) const}
 * @param address null unless it is native code from a binary that could be read
 */
public record Routine(
    String owner,
    String name,
    String signature,
    String sourceFile,
    @Nullable FunctionAddress address) {
  public Routine(String owner, String name, String signature, String sourceFile) {
    this(owner, name, signature, sourceFile, null);
  }

  /** A stub, a kernel function or a marker. */
  public static Routine named(String name) {
    return new Routine("", name, "", "");
  }

  /** The function's link-time address, as in {@link FunctionAddress#start()}; 0 if unknown. */
  public long start() {
    return address == null ? 0 : address.start();
  }

  /** The name to show for unnamed code: {@code libz.so.1+0x3a40}, or the library alone. */
  public String ownerAndOffset() {
    return start() == 0 ? owner : owner + "+0x" + Long.toHexString(start());
  }
}
