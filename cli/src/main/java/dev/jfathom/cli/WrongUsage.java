package dev.jfathom.cli;

import dev.jfathom.core.SetupException;

/**
 * An invalid command line. {@link Main} prints the message with a pointer to the command's help.
 */
final class WrongUsage extends SetupException {
  private static final long serialVersionUID = 1;

  WrongUsage(String problem) {
    super(problem);
  }

  WrongUsage(SetupException problem) {
    super(String.valueOf(problem.getMessage()), problem);
  }
}
