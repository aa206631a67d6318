package dev.jfathom.coreclr.layout;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jfathom.core.memory.Memory;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A version of .NET, such as 8.0.15. */
public record Release(int major, int minor, int patch) {
  /**
   * The library's stamp for what(1), with its file version. The last two digits of the third number
   * are the year of the build.
   */
  private static final Pattern STAMP =
      Pattern.compile("@\\(#\\)Version (\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,6})\\.");

  private static final int YEAR_FACTOR = 100;
  private static final int STEP = 4 << 10;
  private static final int LONGEST_STAMP = 32;
  private static final int MAX_DISTANCE = 1 << 20;

  /** Looks for the stamp, which is in the library's data, somewhat below its table of globals. */
  static Optional<Release> below(Memory memory, long globals) {
    byte[] bytes = new byte[STEP + LONGEST_STAMP];
    for (long at = globals & -STEP; globals - at < MAX_DISTANCE; at -= STEP) {
      int length = memory.read(at, bytes, 0, bytes.length);
      Matcher stamp = STAMP.matcher(new String(bytes, 0, length, ISO_8859_1));
      if (stamp.find()) {
        return Optional.of(
            new Release(
                Integer.parseInt(stamp.group(1)),
                Integer.parseInt(stamp.group(2)),
                Integer.parseInt(stamp.group(3)) / YEAR_FACTOR));
      }
    }
    return Optional.empty();
  }

  @Override
  public String toString() {
    return ".NET " + major + "." + minor + "." + patch;
  }
}
