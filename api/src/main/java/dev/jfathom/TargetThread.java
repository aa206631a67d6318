package dev.jfathom;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.dump.JavaThread;
import dev.jfathom.core.dump.OsThread;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * An operating system thread of a {@link Target}, as it was when it was listed. Immutable. Two are
 * equal if they have the same target and id.
 */
public final class TargetThread {
  final Target target;
  final OsThread os;
  private final @Nullable JavaThread java;

  TargetThread(Target target, OsThread os, @Nullable JavaThread java) {
    this.target = target;
    this.os = os;
    this.java = java;
  }

  /** Returns the kernel's id, which {@code top -H} shows. */
  public long id() {
    return os.tid();
  }

  /**
   * Returns the Java name. If there is none, or it cannot be read, returns the kernel's, which has
   * at most 15 bytes and is empty in a core file.
   */
  public String name() {
    return object().map(JavaThread.ThreadObject::name).orElse(os.kernelName());
  }

  /** Returns whether the thread can run Java code, unlike the collector's and the launcher's. */
  public boolean isJavaThread() {
    return java != null;
  }

  /** Returns the {@link Thread#threadId()} of a Java thread, if it can be read. */
  public OptionalLong javaId() {
    return object().stream().mapToLong(JavaThread.ThreadObject::id).findFirst();
  }

  /** Returns the state of a Java thread, if it can be read. */
  public Optional<Thread.State> state() {
    return Optional.ofNullable(java)
        .map(JavaThread::status)
        .map(status -> Thread.State.valueOf(status.state()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TargetThread thread
        && target.equals(thread.target)
        && id() == thread.id();
  }

  @Override
  public int hashCode() {
    return os.tid();
  }

  @Override
  public String toString() {
    return "thread " + id() + " \"" + SafeText.of(name()) + "\"";
  }

  private Optional<JavaThread.ThreadObject> object() {
    return Optional.ofNullable(java).map(JavaThread::object);
  }
}
