package dev.jfathom.it.fuzz;

import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.OutputFormat;
import dev.jfathom.formats.text.ClosingSummary;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;

/** Checks that every profile which a reader accepts can also be written. */
final class Conversions {
  private static final List<String> FORMATS =
      List.of("summary,flat,traces", "collapsed", "html", "jfr", "pprof", "otlp", "speedscope");

  private static final ViewOptions DETAILED =
      ViewOptions.builder()
          .threads(true)
          .signatures(true)
          .lines(true)
          .annotate(true)
          .simpleNames(true)
          .build();

  /** Some formats take an entry for each sample, up to limits that are far too slow to try. */
  private static final long MAX_SAMPLES = 100_000;

  private Conversions() {}

  /** Writes the profile in a format that depends on the input, and says whether it has samples. */
  static boolean write(Profile profile, byte[] input) throws IOException {
    ClosingSummary.render(profile);
    double samples = 0;
    for (Series series : profile.series()) {
      Quality quality = Quality.of(profile.only(series));
      samples += quality.samples() + quality.unsampled();
    }
    if (samples <= MAX_SAMPLES) {
      int choice = Math.floorMod(Arrays.hashCode(input), 2 * FORMATS.size());
      OutputFormat.named(FORMATS.get(choice / 2))
          .write(
              profile,
              choice % 2 == 0 ? DETAILED : ViewOptions.DEFAULT,
              OutputStream.nullOutputStream());
    }
    return samples > 0;
  }
}
