package dev.jfathom;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import java.util.function.Supplier;

/** A failure that the user can act on. The message is one line with the cause and the cure. */
public final class JfathomException extends RuntimeException {
  private static final long serialVersionUID = 1;

  JfathomException(String message) {
    super(SafeText.of(message));
  }

  /** Runs internal code, whose own exceptions are no API. */
  static <T> T from(Supplier<T> work) {
    try {
      return work.get();
    } catch (SetupException internal) {
      JfathomException failure = new JfathomException(String.valueOf(internal.getMessage()));
      failure.initCause(internal);
      throw failure;
    }
  }
}
