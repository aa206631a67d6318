package dev.jfathom.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;

/** Where everything but results goes, in UTF-8. */
public final class Stderr {
  /**
   * Whether stderr is a terminal. The launcher script sets it, because Java can test only stdin and
   * stdout.
   */
  public static final boolean IS_TERMINAL = Boolean.getBoolean("jfathom.stderr.terminal");

  private static final PrintStream STREAM =
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

  private static int statusWidth;

  private Stderr() {}

  /** Shows a line on a terminal, until a longer one replaces it or something else is printed. */
  public static synchronized void showStatus(String line) {
    statusWidth = line.length();
    STREAM.print("\r" + line);
  }

  public static synchronized void wipeStatus() {
    if (statusWidth > 0) {
      STREAM.print("\r" + " ".repeat(statusWidth + "^C".length()) + "\r");
      statusWidth = 0;
    }
  }

  /** Prints text as it is; whatever in it comes from a target must already be safe. */
  public static synchronized void print(String text) {
    wipeStatus();
    STREAM.print(text);
  }

  /** Prints one line with the prefix "jfathom:", since a launched command may print here too. */
  public static void say(String message) {
    print("jfathom: " + SafeText.of(message) + "\n");
  }

  public static void wrote(Path file) {
    print("Wrote " + SafeText.of(file.toString()) + "\n");
  }

  public static void say(SetupException failure) {
    say(String.valueOf(failure.getMessage()));
  }
}
