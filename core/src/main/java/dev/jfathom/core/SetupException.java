package dev.jfathom.core;

/** A failure that the user can act on. The message is one line with the cause and the remedy. */
public class SetupException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public SetupException(String message) {
    super(message);
  }

  public SetupException(String message, Throwable cause) {
    super(message, cause);
  }
}
