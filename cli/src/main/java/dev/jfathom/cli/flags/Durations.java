package dev.jfathom.cli.flags;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads times such as {@code 500us}, {@code 1.5s} and {@code 2m}. */
public final class Durations {
  private static final Pattern TIME = Pattern.compile("(\\d+(?:\\.\\d+)?|\\.\\d+)(\\p{L}*)");
  private static final Map<String, TimeUnit> UNITS =
      Map.of(
          "ns", TimeUnit.NANOSECONDS,
          "us", TimeUnit.MICROSECONDS,
          "ms", TimeUnit.MILLISECONDS,
          "s", TimeUnit.SECONDS,
          "m", TimeUnit.MINUTES,
          "h", TimeUnit.HOURS,
          "d", TimeUnit.DAYS);

  private Durations() {}

  public static final class SecondsIfBare implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      return parse(text, TimeUnit.SECONDS);
    }
  }

  /**
   * Clamps a time that would overflow to the maximum, which the option's range check then rejects.
   */
  static Duration parse(String text, TimeUnit bareUnit) {
    Matcher time = TIME.matcher(text.toLowerCase(Locale.ROOT));
    if (time.matches()) {
      TimeUnit unit = time.group(2).isEmpty() ? bareUnit : UNITS.get(time.group(2));
      if (unit != null) {
        return Duration.ofNanos(Math.round(Double.parseDouble(time.group(1)) * unit.toNanos(1)));
      }
    }
    throw new TypeConversionException(
        "'" + text + "' is not a time; give a number and one of ns, us, ms, s, m, h, d");
  }
}
