package dev.jfathom.formats.collapsed;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.ThreadState;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;

/**
 * One column of counts. Counts may be fractional, so they are converted to samples only at the end
 * of the file, when the scale factor is known.
 */
final class Counts {
  /**
   * The limit on the sum of all counts (115 days, if they are nanoseconds). A count too large for
   * an int is split into several rows, so this bounds the number of rows.
   */
  private static final long MAX_TOTAL = 10_000_000_000_000_000L;

  static final String TOO_LARGE =
      "the counts add up to more than the limit of 10^16; scale them down";

  /** The most decimals of a count that are kept. Further ones are rounded. */
  private static final int MAX_DECIMALS = 6;

  private static final int MILLION = 1_000_000;
  private static final BigDecimal LARGEST = BigDecimal.valueOf(MAX_TOTAL + 1);
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d{1,18}(?:\\.\\d{0,30})?|\\.\\d{1,30})(?:[eE][+-]?\\d{1,2})?");

  private final IntArrayList threads = new IntArrayList();
  private final IntArrayList stacks = new IntArrayList();
  private final LongArrayList wholes = new LongArrayList();
  private final IntArrayList millionths = new IntArrayList();
  private long total;
  private long scale = 1;

  static boolean isNumber(String text) {
    return NUMBER.matcher(text).matches();
  }

  /** Adds a count, which must pass {@link #isNumber}. Returns false if the sum is now too large. */
  boolean add(int thread, int stack, String number) {
    BigDecimal count =
        new BigDecimal(number).min(LARGEST).setScale(MAX_DECIMALS, RoundingMode.HALF_UP);
    long whole = count.longValue();
    int fraction = count.subtract(BigDecimal.valueOf(whole)).unscaledValue().intValue();
    while (fraction * scale % MILLION != 0) {
      scale *= 10;
    }
    threads.add(thread);
    stacks.add(stack);
    wholes.add(whole);
    millionths.add(fraction);
    total += whole;
    return total <= MAX_TOTAL;
  }

  /** The least power of ten that makes all counts whole. */
  long scale() {
    return scale;
  }

  /** The counts, multiplied by a power of ten that is at least {@link #scale}. */
  Samples samples(long factor) {
    if (total > MAX_TOTAL / factor) {
      throw new SetupException(TOO_LARGE + ", or round them");
    }
    Samples samples = new Samples();
    for (int line = 0; line < wholes.size(); line++) {
      long count = wholes.get(line) * factor + millionths.get(line) * factor / MILLION;
      for (long left = count; left > 0; left -= Integer.MAX_VALUE) {
        int part = (int) Math.min(left, Integer.MAX_VALUE);
        samples.add(0, threads.get(line), stacks.get(line), part, part, ThreadState.RUNNING);
      }
    }
    return samples;
  }
}
