package dev.jfathom.formats.text;

import dev.jfathom.core.profile.Event;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Numbers for people to read, the same in every locale. */
public final class Figures {
  private static final MathContext THREE_DIGITS = new MathContext(3);
  private static final String[] TIME_UNITS = {"ns", "us", "ms", "s"};
  private static final String[] BYTE_UNITS = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  private static final int BITS_PER_BYTE_UNIT = 10;
  private static final double ROUNDING = 0.0005;

  private static final int LISTED_METHODS = 6;

  private Figures() {}

  static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** As in "1 sample" and "1,200 samples". */
  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String percent(long part, long whole) {
    return percent(part == 0 ? 0 : (double) part / whole);
  }

  /** Formats a share. Only exactly 0 is shown as 0%, and only exactly 1 as 100%. */
  static String percent(double share) {
    if (share == 0 || share == 1) {
      return share == 0 ? "0%" : "100%";
    }
    if (share < ROUNDING) {
      return "<0.1%";
    }
    if (share < 1 && share >= 1 - ROUNDING) {
      return ">99.9%";
    }
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  /** A difference of shares in percentage points, as in "+2.5". */
  public static String points(double difference) {
    String decimals = Math.abs(difference) < ROUNDING ? "%+.3f" : "%+.1f";
    return String.format(Locale.ROOT, decimals, 100 * difference);
  }

  /** The margin of a share in percentage points, rounded up, as in "2.5". */
  static String margin(double share) {
    return String.format(Locale.ROOT, "%.1f", Math.ceil(1000 * share) / 10);
  }

  /** A weight in a unit that suits its size, as in "10.2 ms", "1.5 MiB" and "1,200 events". */
  public static String amount(long weight, Event.Unit unit) {
    return switch (unit) {
      case NANOSECONDS -> time(Duration.ofNanos(weight));
      case BYTES -> bytes(weight);
      case EVENTS -> count(weight, "event");
    };
  }

  private static String bytes(long bytes) {
    int unit = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / BITS_PER_BYTE_UNIT;
    double amount = (double) bytes / (1L << (unit * BITS_PER_BYTE_UNIT));
    // Values from 1000 to 1023 keep four digits, since three would turn 1023 into 1020.
    BigDecimal rounded =
        amount < 1000 ? new BigDecimal(amount, THREE_DIGITS) : BigDecimal.valueOf((long) amount);
    return rounded.stripTrailingZeros().toPlainString() + " " + BYTE_UNITS[unit];
  }

  /** As in "10.2 ms" and "2 min 5 s". */
  public static String time(Duration time) {
    if (time.toHours() > 0) {
      return time.toHours() + " h " + time.toMinutesPart() + " min";
    }
    if (time.toMinutes() > 1) {
      return time.toMinutes() + " min " + time.toSecondsPart() + " s";
    }
    BigDecimal amount = new BigDecimal(time.toNanos(), THREE_DIGITS);
    int unit = 0;
    while (amount.longValue() >= 1000) {
      amount = amount.movePointLeft(3);
      unit++;
    }
    return amount.stripTrailingZeros().toPlainString() + " " + TIME_UNITS[unit];
  }

  /** Lists the methods that an {@code [inlined code]} row may be. Needs at least one name. */
  public static String inlinedMethods(List<String> names) {
    int listed = Math.min(names.size(), LISTED_METHODS);
    String more = listed < names.size() ? " or " + number(names.size() - listed) + " more" : "";
    return "its own code, or " + String.join(", ", names.subList(0, listed)) + more;
  }
}
