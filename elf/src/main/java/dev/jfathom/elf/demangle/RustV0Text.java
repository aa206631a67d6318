package dev.jfathom.elf.demangle;

import java.math.BigInteger;
import java.util.HexFormat;

/** Reads the tokens of a Rust v0 symbol and collects its readable form, within fixed limits. */
final class RustV0Text {
  private static final int MAX_LENGTH = 16_384;
  private static final int MAX_DEPTH = 256;

  /**
   * The most productions that are read, since back references can make a short symbol expand
   * exponentially.
   */
  private static final int MAX_PRODUCTIONS = 1 << 16;

  /** The most digits of a constant. The widest is a u128. */
  private static final int MAX_HEX_DIGITS = 32;

  private static final String BASE_62 =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

  private final String symbol;
  private final StringBuilder out = new StringBuilder();
  private int position;
  private int depth;
  private int productions;
  private boolean muted;

  /** The symbol is given without its prefix, since back references count from there. */
  RustV0Text(String symbol) {
    this.symbol = symbol;
  }

  String printed() {
    return out.toString();
  }

  void print(String text) {
    out.append(muted ? "" : text);
    require(out.length() <= MAX_LENGTH);
  }

  /** The next character, or 0 at the end. */
  char peek() {
    return position < symbol.length() ? symbol.charAt(position) : 0;
  }

  char next() {
    require(position < symbol.length());
    return symbol.charAt(position++);
  }

  boolean accept(char expected) {
    boolean found = peek() == expected;
    position += found ? 1 : 0;
    return found;
  }

  /** Runs a production that can contain itself, or the earlier one that a {@code B} points to. */
  void nested(Runnable production) {
    require(++depth <= MAX_DEPTH && ++productions <= MAX_PRODUCTIONS);
    int start = position;
    if (accept('B')) {
      long target = base62();
      require(target >= 0 && target < start);
      int resume = position;
      position = (int) target;
      if (!muted) {
        nested(production);
      }
      position = resume;
    } else {
      production.run();
    }
    depth--;
  }

  /** Runs a production and prints nothing of it. */
  void skip(Runnable production) {
    boolean wasMuted = muted;
    muted = true;
    production.run();
    muted = wasMuted;
  }

  /** Runs a production for each item up to an {@code E}, and returns how many there were. */
  int list(String separator, Runnable item) {
    int count = 0;
    while (!accept('E')) {
      print(count++ == 0 ? "" : separator);
      item.run();
    }
    return count;
  }

  /** Reads {@code _} as 0, {@code 0_} as 1, and so on. Only a hash can overflow. */
  long base62() {
    if (accept('_')) {
      return 0;
    }
    long value = 0;
    while (!accept('_')) {
      int digit = BASE_62.indexOf(next());
      require(digit >= 0);
      value = value * BASE_62.length() + digit;
    }
    return value + 1;
  }

  /** 0 if the tag is absent, and otherwise one more than the number that follows it. */
  long taggedNumber(char tag) {
    return accept(tag) ? base62() + 1 : 0;
  }

  /** The hexadecimal digits before the next {@code _}. */
  String hexDigits() {
    int start = position;
    while (!accept('_')) {
      require(HexFormat.isHexDigit(next()));
    }
    return symbol.substring(start, position - 1);
  }

  BigInteger hexNumber() {
    String digits = hexDigits();
    require(digits.length() <= MAX_HEX_DIGITS);
    return new BigInteger("0" + digits, 16);
  }

  /** A length and that many characters, which are Punycode if a {@code u} comes first. */
  String identifier() {
    boolean isEncoded = accept('u');
    int length = 0;
    if (!accept('0')) {
      do {
        int digit = next() - '0';
        length = 10 * length + digit;
        require(digit >= 0 && digit <= 9 && length <= symbol.length());
      } while (peek() >= '0' && peek() <= '9');
    }
    accept('_');
    require(length <= symbol.length() - position);
    position += length;
    String text = symbol.substring(position - length, position);
    return isEncoded && !muted ? Punycode.decode(text) : text;
  }

  static void require(boolean condition) {
    if (!condition) {
      throw new CannotDemangleException();
    }
  }
}
