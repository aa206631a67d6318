package dev.jfathom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;

/** Where everything but results goes, in UTF-8. */
final class Stderr {
  /** Java can ask this only of stdin and stdout together, so the launcher says. */
  static final boolean IS_TERMINAL = Boolean.getBoolean("jfathom.stderr.terminal");

  private static final PrintStream STREAM =
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

  private Stderr() {}

  /** Prints text as it is; whatever in it comes from a target must already be safe. */
  static void print(String text) {
    STREAM.print(text);
  }

  /** Prints one line that says whose it is, since a launched command may print here too. */
  static void say(String message) {
    print("jfathom: " + SafeText.of(message) + "\n");
  }

  static void say(SetupException failure) {
    say(String.valueOf(failure.getMessage()));
  }
}
