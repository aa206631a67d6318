package dev.jfathom;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import java.util.function.Supplier;

/** A failure that the user can act on. The message is one line with the cause and the fix. */
public final class JfathomException extends RuntimeException {
  private static final long serialVersionUID = 1;

  JfathomException(String message) {
    super(SafeText.of(message));
  }

  JfathomException(SetupException internal) {
    super(SafeText.of(String.valueOf(internal.getMessage())), internal);
  }

  /**
   * Runs internal code, and converts its {@code SetupException}, which is not public API. A pending
   * interrupt is cleared during the call and restored after it, since it would close every file
   * channel that is used.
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
