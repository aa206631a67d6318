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

  JfathomException(SetupException internal) {
    super(SafeText.of(String.valueOf(internal.getMessage())), internal);
  }

  /**
   * Runs internal code, whose own exceptions are no API. A pending interrupt is set aside
   * meanwhile, since it would close each file that is opened.
   */
  static <T> T from(Supplier<T> work) {
    boolean interrupted = Thread.interrupted();
    try {
      return work.get();
    } catch (SetupException internal) {
      throw new JfathomException(internal);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
