package dev.jfathom.it.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An installed JDK. Its {@code release} is the feature number, such as 8 or 21. */
public record Jdk(int release, Path home) {
  /** For {@code @MethodSource}: runs a test on every JDK. */
  public static final String ALL = "dev.jfathom.it.harness.Jdk#all";

  /** For {@code @MethodSource}: see {@link #longTerm()}. */
  public static final String LONG_TERM = "dev.jfathom.it.harness.Jdk#longTerm";

  private static final int OLDEST = 8;
  private static final List<Integer> NEEDED_IN_CI = List.of(8, 11, 17, 21, 25);
  private static final Pattern VERSION = Pattern.compile("version \"(?:1\\.)?(\\d+)");
  private static final Map<Integer, Jdk> INSTALLED = find();

  /** Every JDK on this machine, one for each release, oldest first. */
  public static List<Jdk> all() {
    if (Machine.IS_CI) {
      NEEDED_IN_CI.forEach(Jdk::of);
    }
    return List.copyOf(INSTALLED.values());
  }

  /**
   * For slow tests: the oldest and the newest JDK. {@code -Djdks=lts} adds the long-term releases
   * between them, and {@code -Djdks=all} every other one too.
   */
  public static List<Jdk> longTerm() {
    List<Jdk> all = all();
    String wanted = System.getProperty("jdks", "");
    return all.stream()
        .filter(jdk ->
            wanted.equals("all")
                || jdk.equals(all.getFirst())
                || jdk.release >= NEEDED_IN_CI.getLast()
                || (wanted.equals("lts") && NEEDED_IN_CI.contains(jdk.release)))
        .toList();
  }

  /** The JDK of one release; without it the test is skipped, or fails in CI. */
  public static Jdk of(int release) {
    Machine.require(
        INSTALLED.containsKey(release), "JDK " + release + " (scripts/get-jdks " + release + ")");
    return INSTALLED.get(release);
  }

  /** The JDK that runs the tests. */
  public static Jdk current() {
    return new Jdk(Runtime.version().feature(), Path.of(System.getProperty("java.home")));
  }

  public Path java() {
    return home.resolve("bin/java");
  }

  /** The command line that runs a workload on this JDK. */
  public List<String> command(List<String> flags, String workload, Object... arguments) {
    List<String> command = new ArrayList<>();
    command.add(java().toString());
    command.addAll(flags);
    command.addAll(List.of("-cp", Project.WORKLOADS.toString(), workload));
    command.addAll(Command.words(arguments));
    return command;
  }

  @Override
  public String toString() {
    return "JDK " + release;
  }

  private static Map<Integer, Jdk> find() {
    Map<Integer, Jdk> found = new TreeMap<>();
    // Under Maven, JAVA_HOME is scripts/jdk, which runs this JDK but has none of its files.
    found.put(current().release(), current());
    String homes = Command.of(Project.ROOT.resolve("scripts/find-jdk"), "--all").run().stdout();
    for (Path home : homes.lines().map(Path::of).toList()) {
      int release = releaseOf(home);
      if (release >= OLDEST) {
        found.putIfAbsent(release, new Jdk(release, home));
      }
    }
    return found;
  }

  /** Asks the JVM, since some builds of 8 and 11 have no release file. 0 if it does not run. */
  private static int releaseOf(Path home) {
    String banner = Command.of(home.resolve("bin/java"), "-fullversion").run().stderr();
    Matcher version = VERSION.matcher(banner);
    return version.find() ? Integer.parseInt(version.group(1)) : 0;
  }
}
