package dev.jfathom.core.frame;

import org.jspecify.annotations.Nullable;

/**
 * The runtime that a frame's code belongs to, with all that is needed to print such a frame. A new
 * runtime makes its own value; there is no list to add it to. A value that was read from a file is
 * untrusted text.
 *
 * @param name for people, such as {@code Java} or {@code .NET}
 * @param frameType the value of OpenTelemetry's {@code profile.frame.type}, such as {@code dotnet}
 * @param namespaceSeparator stands before the simple name in a {@link Routine#owner()}; empty if
 *     owners have no namespaces
 * @param memberSeparator is printed between a routine's owner and its name
 */
public record FrameRuntime(
    String name, String frameType, String namespaceSeparator, String memberSeparator) {
  /** Used for native code, the kernel, and frames that are not code. Their owners are libraries. */
  public static final FrameRuntime NONE = new FrameRuntime("", "", "", "`");

  /** Defined here because JFR files and collapsed stacks have Java frames without saying so. */
  public static final FrameRuntime JAVA = new FrameRuntime("Java", "jvm", "/", ".");

  /** An owner without its package or namespace. */
  public String simpleName(String owner) {
    int last = namespaceSeparator.isEmpty() ? -1 : owner.lastIndexOf(namespaceSeparator);
    return last < 0 ? owner : owner.substring(last + namespaceSeparator.length());
  }

  // Handwritten because the first call of a record's generated method takes many milliseconds.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FrameRuntime runtime
        && name.equals(runtime.name)
        && frameType.equals(runtime.frameType)
        && namespaceSeparator.equals(runtime.namespaceSeparator)
        && memberSeparator.equals(runtime.memberSeparator);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
