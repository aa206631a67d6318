package dev.jfathom.core;

import java.util.HexFormat;

/** Makes text from a target fit to print. */
public final class SafeText {
  private static final String BIDI_CONTROLS =
      "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069";

  private SafeText() {}

  /**
   * Returns the text as one line that cannot send commands to a terminal and can be encoded as
   * UTF-8. Control characters, line separators, bidirectional controls and lone surrogates are
   * escaped as in Java source. Nothing else changes, so applying it twice does no harm.
   */
  public static String of(String text) {
    if (isPrintableAscii(text)) {
      return text;
    }
    StringBuilder safe = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int character = text.codePointAt(at);
      if (isUnsafe(character)) {
        safe.append(escape((char) character));
      } else {
        safe.appendCodePoint(character);
      }
    }
    return safe.toString();
  }

  private static boolean isPrintableAscii(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) < ' ' || text.charAt(at) > '~') {
        return false;
      }
    }
    return true;
  }

  private static boolean isUnsafe(int character) {
    return switch (Character.getType(character)) {
      case Character.CONTROL,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          true;
      case Character.FORMAT -> BIDI_CONTROLS.indexOf(character) >= 0;
      default -> false;
    };
  }

  private static String escape(char character) {
    return switch (character) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + HexFormat.of().toHexDigits(character);
    };
  }
}
