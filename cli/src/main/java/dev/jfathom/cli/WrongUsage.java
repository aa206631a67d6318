package dev.jfathom.cli;

import dev.jfathom.core.SetupException;

/** A command line that cannot be meant. {@link Main} answers it by naming the command's help. */
final class WrongUsage extends SetupException {
  private static final long serialVersionUID = 1;

  WrongUsage(String problem) {
    super(problem);
  }

  WrongUsage(SetupException problem) {
    super(String.valueOf(problem.getMessage()), problem);
  }
}
