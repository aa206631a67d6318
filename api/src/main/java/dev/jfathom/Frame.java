package dev.jfathom;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.dump.StackFrame;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.frame.Routine;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * One call that was in progress when a {@link Snapshot} was taken. Immutable. Two frames are equal
 * if all their properties are, including pc and sp.
 */
public final class Frame {
  /** What kind of code a frame runs. */
  public enum Kind {
    /** A Java method, which may be a {@code native} one. */
    JAVA,
    /** A function of the runtime's own library. */
    VM,
    /** Code that the runtime generated and that belongs to no method. */
    STUB,
    /** A function of any other library or program. */
    NATIVE,
    /**
     * Not code, but a label such as {@code [being deoptimized]}, or one that marks missing frames.
     */
    MARKER,
    /** A method of a runtime other than the JVM, such as .NET. */
    MANAGED
  }

  /** How a method is being run. An inlined one has the tier of the method that it is in. */
  public enum Tier {
    INTERPRETED,
    /** Compiled quickly, by HotSpot's C1 or as .NET's tier 0. */
    BASELINE,
    /** Compiled by C2 or a JVMCI compiler; also the compiled entry to a {@code native} method. */
    OPTIMIZED,
    /** The frame is not a method of a runtime. */
    NONE,
    /** Compiled before the program ran, as .NET's ReadyToRun code is. */
    PRECOMPILED
  }

  private final StackFrame frame;
  private final Routine routine;
  private final Kind kind;
  private final Tier tier;

  Frame(StackFrame frame, Kind kind, Tier tier) {
    this.frame = frame;
    this.routine = frame.frame().routine();
    this.kind = kind;
    this.tier = tier;
  }

  /** Returns what kind of code this is. */
  public Kind kind() {
    return kind;
  }

  /** Returns how a method is being run. */
  public Tier tier() {
    return tier;
  }

  /**
   * Returns whether the method was compiled into its caller, whose pc and sp it then shares. That
   * also goes for the marker {@code [inlined code]}.
   */
  public boolean isInlined() {
    return InlinedCode.isPartOfCaller(frame.frame());
  }

  /**
   * For the marker {@code [inlined code]}, returns up to twelve methods that may have been running,
   * such as {@code java.lang.String.length}. The JVM does not tell whether it was one of those or
   * the next frame's own code. For any other frame the list is empty.
   */
  public List<String> inlinedMethods() {
    return InlinedCode.methodNames(frame.frame());
  }

  /** Returns whether this is a Java method that is declared {@code native}. */
  public boolean isNativeMethod() {
    return frame.isNativeMethod();
  }

  /**
   * Returns the name of the method, or the demangled symbol without its parameters. It is empty for
   * native code that has no symbol.
   */
  public String name() {
    return routine.name();
  }

  /** Returns a method's class, such as {@code java.util.Map$Entry}. */
  public Optional<String> className() {
    return isMethod() ? Optional.of(frame.frame().ownerInSource()) : Optional.empty();
  }

  /** Returns the file name of a function's library or program, such as {@code libc.so.6}. */
  public Optional<String> library() {
    return isMethod() ? Optional.empty() : unlessEmpty(routine.owner());
  }

  /** Returns a Java descriptor, such as {@code (J)V}, or a C++ function's parameters. */
  public Optional<String> signature() {
    return kind == Kind.MARKER ? Optional.empty() : unlessEmpty(routine.signature());
  }

  /** Returns a method's source file, without its folder, if the class records it. */
  public Optional<String> sourceFile() {
    return unlessEmpty(routine.sourceFile());
  }

  /** Returns the line in a method's source, if the class records it. */
  public OptionalInt line() {
    int line = frame.frame().line();
    return line > 0 ? OptionalInt.of(line) : OptionalInt.empty();
  }

  /** Returns the position in a method's bytecode. */
  public OptionalInt bytecodeIndex() {
    int index = frame.frame().bytecodeIndex();
    return index >= 0 && !isNativeMethod() ? OptionalInt.of(index) : OptionalInt.empty();
  }

  /**
   * Returns the address at which the frame's code will resume: a return address, unless the frame
   * was interrupted. It is 0 where there is none, as for a marker of missing frames.
   */
  public long pc() {
    return frame.pc();
  }

  /**
   * Returns the frame's stack pointer. It is 0 for a marker of missing frames, and for a virtual
   * thread's frame that lies in the heap.
   */
  public long sp() {
    return frame.sp();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Frame that && frame.equals(that.frame) && tier == that.tier;
  }

  @Override
  public int hashCode() {
    return frame.hashCode();
  }

  /** Returns a line such as {@code Main.run(Main.java:12)} or {@code read (libc.so.6)}. */
  @Override
  public String toString() {
    if (!isMethod()) {
      String name = name().isEmpty() ? "0x" + Long.toHexString(pc()) : name();
      return SafeText.of(name + library().map(file -> " (" + file + ")").orElse(""));
    }
    String place = isNativeMethod() ? "Native Method" : sourceFile().orElse("Unknown Source");
    String separator = frame.frame().runtime().memberSeparator();
    String line = line().isPresent() ? ":" + line().getAsInt() : "";
    return SafeText.of(className().orElseThrow() + separator + name() + "(" + place + line + ")");
  }

  private boolean isMethod() {
    return kind == Kind.JAVA || kind == Kind.MANAGED;
  }

  private static Optional<String> unlessEmpty(String text) {
    return text.isEmpty() ? Optional.empty() : Optional.of(text);
  }
}
