package dev.jfathom.hotspot.launcher;

import java.util.ArrayList;
import java.util.List;

/** Splits a file that the java launcher is given as {@code @FILE} into its arguments. */
final class ArgumentFile {
  /** The most bytes that are read of a file. Class paths are what makes these files large. */
  static final int MAX_SIZE = 1 << 20;

  private static final char UNQUOTED = 0;

  private ArgumentFile() {}

  static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    char quote = UNQUOTED;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (isLineEnd(c) || (quote == UNQUOTED && Character.isWhitespace(c))) {
        quote = UNQUOTED;
        take(word, words);
      } else if (quote == UNQUOTED && c == '#') {
        word.setLength(0);
        while (at + 1 < text.length() && !isLineEnd(text.charAt(at + 1))) {
          at++;
        }
      } else if (quote == UNQUOTED ? c == '"' || c == '\'' : c == quote) {
        quote = quote == UNQUOTED ? c : UNQUOTED;
      } else if (quote != UNQUOTED && c == '\\' && at + 1 < text.length()) {
        at = unescape(text, at + 1, word);
      } else {
        word.append(c);
      }
    }
    take(word, words);
    return words;
  }

  /** Appends the escape that follows a backslash, and returns the index of its last character. */
  private static int unescape(String text, int from, StringBuilder word) {
    int at = from;
    if (isLineEnd(text.charAt(at))) {
      while (at + 1 < text.length() && Character.isWhitespace(text.charAt(at + 1))) {
        at++;
      }
    } else {
      int control = "nrtf".indexOf(text.charAt(at));
      word.append(control < 0 ? text.charAt(at) : "\n\r\t\f".charAt(control));
    }
    return at;
  }

  private static void take(StringBuilder word, List<String> words) {
    if (!word.isEmpty()) {
      words.add(word.toString());
      word.setLength(0);
    }
  }

  private static boolean isLineEnd(char c) {
    return c == '\n' || c == '\r';
  }
}
