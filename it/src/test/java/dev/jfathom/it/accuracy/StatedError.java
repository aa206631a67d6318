package dev.jfathom.it.accuracy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Bounds from the errors that a summary states, which follow from its samples. */
final class StatedError {
  /**
   * The summary states two standard errors. Tests widen that, so that they rarely fail by chance.
   */
  private static final double WIDENING = 2;

  private StatedError() {}

  static double ofShares(Profiled profile) {
    double chance = WIDENING * figure(profile, "shares within ([\\d.]+) points") / 100;
    double factor = factorOfTightLoop(profile);
    return chance + factor / (1 + factor) - 0.5;
  }

  /** How many times too high or too low a count may be. */
  static double factorOfTotal(Profiled profile) {
    double chance = WIDENING * figure(profile, "the total within ([\\d.]+)%") / 100;
    return Math.exp(chance) * factorOfTightLoop(profile);
  }

  private static double factorOfTightLoop(Profiled profile) {
    return profile.summary().contains("tight loop") ? figure(profile, "factor of (\\d+\\.\\d)") : 1;
  }

  private static double figure(Profiled profile, String regex) {
    Matcher figure = Pattern.compile(regex).matcher(profile.summary().replaceAll("\\s+", " "));
    assertThat(figure.find()).as("%s in %s", regex, profile.summary()).isTrue();
    return Double.parseDouble(figure.group(1));
  }
}
