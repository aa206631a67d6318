package dev.jfathom.formats.jfr;

import dev.jfathom.core.SafeText;
import java.util.HexFormat;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Escapes the strings in jfathom's own JFR types. The result is safe for {@code jfr print} to show,
 * and the original text can be recovered exactly.
 */
public final class ExactText {
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:[\\\\nrt]|u(\\p{XDigit}{4}))");

  private ExactText() {}

  public static String spell(String text) {
    return SafeText.of(text.replace("\\", "\\\\"));
  }

  public static String read(String spelled) {
    return spelled.indexOf('\\') < 0
        ? spelled
        : ESCAPE.matcher(spelled).replaceAll(found -> Matcher.quoteReplacement(character(found)));
  }

  private static String character(MatchResult escape) {
    return escape.group(1) == null
        ? escape.group().translateEscapes()
        : Character.toString(HexFormat.fromHexDigits(escape.group(1)));
  }
}
