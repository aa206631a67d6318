package dev.jfathom.recorder;

import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of a recording so that a bug or a full heap in one of them does not prevent the
 * others. It remembers the first failure, since later ones usually follow from it.
 */
final class Failures {
  private static final int RESERVE_BYTES = 1 << 20;

  /** Released at the first failure, so that a full heap still has room for the last steps. */
  @SuppressWarnings("UnusedVariable")
  private byte @Nullable [] reserve = new byte[RESERVE_BYTES];

  private @Nullable Throwable first;

  void attempt(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error failure) {
      remember(failure);
    }
  }

  /** Empty if the step failed. */
  <T> Optional<T> resultOf(Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (RuntimeException | Error failure) {
      remember(failure);
      return Optional.empty();
    }
  }

  boolean any() {
    return first != null;
  }

  /** Names the first failure, and where it was thrown. */
  Optional<Finding> finding() {
    if (first == null) {
      return Optional.empty();
    }
    StackTraceElement[] stack = first.getStackTrace();
    String place = stack.length == 0 ? "" : ", at " + stack[0];
    return Optional.of(Finding.of(new Detail.CutShort(first + place)));
  }

  private void remember(Throwable failure) {
    reserve = null;
    if (first == null) {
      Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
      first = cause == null ? failure : cause;
    }
  }
}
