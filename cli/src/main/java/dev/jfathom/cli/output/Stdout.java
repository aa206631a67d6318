package dev.jfathom.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;

/** Where results go, in UTF-8. */
public final class Stdout {
  private Stdout() {}

  /** Prints text as it is; whatever in it comes from a target must already be safe. */
  public static void print(String text) {
    System.out.writeBytes(text.getBytes(UTF_8));
    System.out.flush();
  }

  /** Whether both stdout and stdin are terminals. Java cannot test one without the other. */
  @SuppressWarnings("SystemConsoleNull") // JDK 25 gives null again where there is no terminal.
  public static boolean isTerminal() {
    Console console = System.console();
    return console != null && console.isTerminal();
  }

  /** Whether a write failed only because its reader, such as head, closed the pipe. */
  public static boolean readerHasLeft(Throwable failure) {
    return "Broken pipe".equals(failure.getMessage());
  }
}
