package dev.jfathom.linux.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jfathom.linux.proc.ProcessFiles;
import java.nio.charset.Charset;
import java.util.List;

/** Turns a command back into the bytes that were typed, with one char for each byte. */
final class CallerArguments {
  /** The charset with which our JVM decoded its arguments. */
  private static final Charset LOCALE = Charset.forName(System.getProperty("sun.jnu.encoding"));

  private CallerArguments() {}

  /**
   * Decoding loses bytes that are not text, as in a Latin-1 file name. They are still in our own
   * command line, if that is where the command came from.
   */
  static List<String> bytesOf(List<String> command) {
    List<String> ours = ProcessFiles.self().commandLine(ISO_8859_1);
    List<String> last = ours.subList(Math.max(0, ours.size() - command.size()), ours.size());
    return recode(last, ISO_8859_1, LOCALE).equals(command)
        ? last
        : recode(command, LOCALE, ISO_8859_1);
  }

  private static List<String> recode(List<String> words, Charset from, Charset to) {
    return words.stream().map(word -> new String(word.getBytes(from), to)).toList();
  }
}
