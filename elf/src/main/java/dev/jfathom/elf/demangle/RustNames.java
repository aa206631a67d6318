package dev.jfathom.elf.demangle;

import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rust's legacy mangling: a C++ nested name whose last part is a hash, with escapes of its own. */
final class RustNames {
  private static final String START = "_ZN";
  private static final String HASH_START = "17h";
  private static final int HASH_LENGTH = "17h0123456789abcdefE".length();

  /** Kept apart so that programs without Rust in them never compile the pattern. */
  private static final class Escapes {
    static final Pattern ANY = Pattern.compile("\\$(u[2-7][0-9a-f]|[A-Z]{1,2})\\$");
    static final Map<String, String> NAMED =
        Map.of(
            "SP", "@", "BP", "*", "RF", "&", "LT", "<", "GT", ">", "LP", "(", "RP", ")", "C", ",");
  }

  private RustNames() {}

  /** The path without its hash, or null if the symbol is not of this kind. */
  static @Nullable String demangle(String symbol) {
    int hash = symbol.length() - HASH_LENGTH;
    if (!symbol.startsWith(START)
        || !symbol.startsWith(HASH_START, hash)
        || !symbol.endsWith("E")
        || !isHex(symbol.substring(hash + HASH_START.length(), symbol.length() - 1))) {
      return null;
    }
    try {
      Input in = new Input(symbol.substring(START.length(), hash));
      StringJoiner path = new StringJoiner("::");
      do {
        path.add(unescape(in.identifier()));
      } while (!in.atEnd());
      return path.toString();
    } catch (CannotDemangleException e) {
      return null;
    }
  }

  private static boolean isHex(String text) {
    return text.chars().allMatch(HexFormat::isHexDigit);
  }

  private static String unescape(String part) {
    String text = part.startsWith("_$") ? part.substring(1) : part;
    return Escapes.ANY
        .matcher(text.replace("..", "::"))
        .replaceAll(escape -> Matcher.quoteReplacement(meaning(escape.group(1))));
  }

  private static String meaning(String code) {
    return code.startsWith("u")
        ? Character.toString(Integer.parseInt(code.substring(1), 16))
        : Escapes.NAMED.getOrDefault(code, code);
  }
}
