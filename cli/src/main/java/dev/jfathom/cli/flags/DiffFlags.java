package dev.jfathom.cli.flags;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.diff.Basis;
import dev.jfathom.core.diff.DiffOptions;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how two profiles are compared and judged. */
public final class DiffFlags {
  private static final String NUMBER = "(\\d{1,15}(?:\\.\\d{0,9})?|\\.\\d{1,9})";
  private static final Pattern PERCENT = Pattern.compile(NUMBER + "%?");
  private static final Pattern WORK = Pattern.compile(NUMBER + "," + NUMBER);

  @Option(
      names = "--fail-above",
      paramLabel = "PERCENT",
      description =
          "Exit with status 3 if the total or a method grew by more than noise, and by more than"
              + " this percentage of the total of BEFORE.")
  private @Nullable String failAbove;

  @Option(
      names = "--per",
      paramLabel = "BASIS",
      description =
          "Compare per run, per second, or by share. Default: run for launched commands, second for"
              + " attached recordings.")
  private @Nullable String per;

  @Option(
      names = "--work",
      paramLabel = "N,M",
      description =
          "Compare per unit of work, such as a request: BEFORE did N units, and AFTER did M.")
  private @Nullable String work;

  @Option(
      names = "--noise",
      paramLabel = "PERCENT",
      description =
          "The percentage by which a method's time may differ between identical runs. Default: 25.")
  private @Nullable String noise;

  /**
   * What the options ask for.
   *
   * @throws SetupException if one is wrong, or they contradict each other
   */
  public DiffOptions options() {
    if (per != null && work != null) {
      throw new SetupException("give either --per or --work");
    }
    Basis basis = per != null ? basis(per) : work != null ? work(work) : null;
    return new DiffOptions(
        basis, noise == null ? DiffOptions.DEFAULT_NOISE : fraction("--noise", noise));
  }

  /** The growth that {@code --fail-above} allows, as a fraction. */
  public OptionalDouble limit() {
    return failAbove == null
        ? OptionalDouble.empty()
        : OptionalDouble.of(fraction("--fail-above", failAbove));
  }

  /** The option as it was given, for messages. */
  public String limitOption() {
    return "--fail-above " + failAbove;
  }

  private static Basis basis(String name) {
    return switch (name) {
      case "run" -> Basis.RUN;
      case "second" -> Basis.SECOND;
      case "share" -> Basis.SHARE;
      default ->
          throw new SetupException(
              "'%s' is not a valid value for --per: give run, second or share".formatted(name));
    };
  }

  private static Basis work(String text) {
    Matcher units = WORK.matcher(text);
    if (units.matches()) {
      double before = Double.parseDouble(units.group(1));
      double after = Double.parseDouble(units.group(2));
      if (before > 0 && after > 0) {
        return new Basis.Work(before, after);
      }
    }
    throw new SetupException(
        "'%s' is not a valid value for --work: give two numbers above 0, as in 1200,1350"
            .formatted(text));
  }

  private static double fraction(String option, String text) {
    Matcher percent = PERCENT.matcher(text);
    if (!percent.matches()) {
      throw new SetupException(
          "'%s' is not a valid value for %s: give a percentage, as in 2.5".formatted(text, option));
    }
    return Double.parseDouble(percent.group(1)) / 100;
  }
}
