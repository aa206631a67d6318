package dev.jfathom.cli.flags;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads bytes and counts such as {@code 100}, {@code 512k} and {@code 2mb}. */
final class Amounts {
  private static final Pattern AMOUNT = Pattern.compile("([1-9]\\d{0,8})([kmg]?)b?");
  private static final int BITS_PER_UNIT = 10;

  private Amounts() {}

  static long parse(String text) {
    Matcher amount = AMOUNT.matcher(text.toLowerCase(Locale.ROOT));
    if (!amount.matches()) {
      throw new TypeConversionException(
          "'"
              + text
              + "' is not an amount; give a whole number above 0, optionally followed by k, m or"
              + " g");
    }
    int unit = amount.group(2).isEmpty() ? 0 : 1 + "kmg".indexOf(amount.group(2));
    return Long.parseLong(amount.group(1)) << (BITS_PER_UNIT * unit);
  }
}
