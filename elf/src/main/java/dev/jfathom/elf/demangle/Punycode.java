package dev.jfathom.elf.demangle;

import static dev.jfathom.elf.demangle.RustV0Text.require;

/**
 * Decodes Rust's form of Punycode (RFC 3492), which has an underscore for the hyphen. The JDK's
 * decoder is for host names, and refuses capital letters.
 */
final class Punycode {
  // The parameters in section 5 of the RFC.
  private static final int BASE = 36;
  private static final int T_MIN = 1;
  private static final int T_MAX = 26;
  private static final int SKEW = 38;
  private static final int DAMP = 700;
  private static final int INITIAL_BIAS = 72;
  private static final int INITIAL_N = 128;

  private static final String DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789";

  /** The longest name that is decoded, since decoding takes quadratic time. */
  private static final int MAX_LENGTH = 512;

  private Punycode() {}

  static String decode(String encoded) {
    require(encoded.length() <= MAX_LENGTH);
    int delimiter = encoded.lastIndexOf('_');
    StringBuilder text = new StringBuilder(encoded.substring(0, Math.max(0, delimiter)));
    int count = text.codePointCount(0, text.length());
    long codePoint = INITIAL_N;
    long index = 0;
    int bias = INITIAL_BIAS;
    for (int at = delimiter + 1; at < encoded.length(); index++) {
      boolean isFirst = at == delimiter + 1;
      long delta = 0;
      long weight = 1;
      for (int k = BASE; ; k += BASE) {
        int digit = at < encoded.length() ? DIGITS.indexOf(encoded.charAt(at++)) : -1;
        require(digit >= 0 && weight <= Integer.MAX_VALUE);
        delta += digit * weight;
        int threshold = Math.clamp(k - bias, T_MIN, T_MAX);
        if (digit < threshold) {
          break;
        }
        weight *= BASE - threshold;
      }
      count++;
      bias = adapt(delta / (isFirst ? DAMP : 2), count);
      codePoint += (index + delta) / count;
      index = (index + delta) % count;
      require(isScalarValue(codePoint));
      text.insert(text.offsetByCodePoints(0, (int) index), Character.toChars((int) codePoint));
    }
    return text.toString();
  }

  /** Whether the number is that of a character: a code point, but no surrogate. */
  static boolean isScalarValue(long codePoint) {
    return codePoint <= Character.MAX_CODE_POINT
        && (codePoint < Character.MIN_SURROGATE || codePoint > Character.MAX_SURROGATE);
  }

  private static int adapt(long dampedDelta, int count) {
    long delta = dampedDelta + dampedDelta / count;
    int k = 0;
    for (; delta > (BASE - T_MIN) * T_MAX / 2; k += BASE) {
      delta /= BASE - T_MIN;
    }
    return k + (int) ((BASE - T_MIN + 1) * delta / (delta + SKEW));
  }
}
