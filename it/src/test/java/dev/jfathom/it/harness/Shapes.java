package dev.jfathom.it.harness;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;

/** The truth that {@code shapes.c} states. */
public final class Shapes {
  public static final String SLEEPER = "sleeper with_alloca variadic large_frame in_doubles block";
  public static final String SORTER = "sorter compare stuck";
  public static final String CRASH = "main tour fault on_fault";

  private static final Pattern TOUR =
      Pattern.compile(
          "main tour( with_alloca( variadic( large_frame( in_doubles( leaf)?)?)?)?"
              + "|( recursive){1,4}( leaf)?| by_case( leaf)?)?");

  private static final List<String> FUNCTIONS =
      List.of((SLEEPER + " " + SORTER + " " + CRASH + " recursive by_case leaf").split(" "));

  private Shapes() {}

  /** The program's own among these names of frames. */
  public static String functionsIn(List<String> outermostFirst) {
    return outermostFirst.stream()
        .map(name -> name.replace("shapes`", ""))
        .filter(FUNCTIONS::contains)
        .collect(joining(" "));
  }

  public static boolean isOnTour(List<String> outermostFirst) {
    return TOUR.matcher(functionsIn(outermostFirst)).matches();
  }
}
