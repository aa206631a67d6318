package dev.jfathom.recorder.collect;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.runtime.Detection;
import dev.jfathom.core.runtime.RuntimeInstance;
import dev.jfathom.process.unwind.Unwinding;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Follows one process from loading a runtime's library until that runtime is open. Each call makes
 * one attempt at most, and never waits.
 */
final class RuntimeWatch {
  /** A runtime that cannot be opened this long after it was loaded is probably not supported. */
  static final long START_NANOS = 500_000_000;

  private final Unwinding unwinding;
  private final BooleanSupplier isSameProgram;
  private final Function<RuntimeInstance, OpenRuntime> opener;

  /** Spaces out the attempts to open the runtime; null until its library is loaded. */
  private @Nullable Backoff attempts;

  private @Nullable SetupException refusal;
  private boolean allowsNativeFrames;
  private @Nullable OpenRuntime runtime;

  /**
   * Makes no attempt yet.
   *
   * @param isSameProgram false once the process has exited, or become a program for another CPU
   */
  RuntimeWatch(
      Unwinding unwinding,
      BooleanSupplier isSameProgram,
      Function<RuntimeInstance, OpenRuntime> opener) {
    this.unwinding = unwinding;
    this.isSameProgram = isSameProgram;
    this.opener = opener;
  }

  @Nullable OpenRuntime runtime() {
    return runtime;
  }

  /** Why the last attempt failed. */
  Optional<SetupException> refusal() {
    return Optional.ofNullable(refusal);
  }

  /** Whether the process is to be recorded in spite of a {@link #refusal}. */
  boolean allowsNativeFrames() {
    return allowsNativeFrames;
  }

  /** Call after the mappings were read. Returns whether the library has appeared just now. */
  boolean noticeLibrary() {
    boolean isNew = attempts == null && unwinding.hasRuntimeLibrary();
    attempts = isNew ? new Backoff(System.nanoTime()) : attempts;
    return isNew;
  }

  /** Whether the library has been loaded, and for less than this long. */
  boolean isYoungerThan(long nanos) {
    return attempts != null && attempts.age(System.nanoTime()) < nanos;
  }

  /**
   * Tries to open the runtime, with growing pauses between attempts.
   *
   * @param isNeeded whether samples are about to be walked, which skips the pause while the runtime
   *     is starting
   */
  void attempt(boolean isNeeded) {
    if (runtime != null || attempts == null) {
      return;
    }
    if (attempts.isDue(System.nanoTime()) || (isNeeded && isYoungerThan(START_NANOS))) {
      switch (unwinding.detect()) {
        case Detection.Attached(RuntimeInstance found) -> {
          runtime = opener.apply(found);
          refusal = null;
        }
        case Detection.Refused(SetupException reason) ->
            refusal = isSameProgram.getAsBoolean() ? reason : refusal;
        case Detection.Unsupported(String reason) -> {
          refusal = isSameProgram.getAsBoolean() ? new SetupException(reason) : refusal;
          allowsNativeFrames = true;
        }
        case Detection.Starting _, Detection.Absent _ -> refusal = null;
      }
    }
  }
}
