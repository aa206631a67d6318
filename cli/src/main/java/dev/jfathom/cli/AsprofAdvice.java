package dev.jfathom.cli;

import dev.jfathom.core.SafeText;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParseResult;

/** Advice for users who type an action, flag or value of async-profiler that jfathom lacks. */
final class AsprofAdvice {
  private AsprofAdvice() {}

  /** Advice for the first of these words that is an asprof action or flag. */
  static Optional<String> forAnyOf(List<String> words) {
    return first("", words.stream().map(word -> word.replaceFirst("=.*", "")), AsprofAdvice::word);
  }

  /** Advice for words that a command rejected. asprof also has actions named dump and list. */
  static Optional<String> forUnknown(String command, List<String> words) {
    if (command.equals("dump") && (words.contains("-f") || words.contains("-o"))) {
      return Optional.of(
          "dump prints the threads' stacks to stdout; to save a recording while it continues, as"
              + " asprof's dump does, record with --loop or press w in 'jfathom top'");
    }
    if (command.equals("list") && words.stream().anyMatch(word -> !word.startsWith("-"))) {
      return Optional.of("list takes no target, unlike asprof's list; run 'jfathom list' alone");
    }
    return forAnyOf(words);
  }

  /** Advice for a command line that parsed, but has an asprof-only format, event or target. */
  static Optional<String> forValues(String command, ParseResult parsed) {
    Stream<String> formats =
        Stream.ofNullable(parsed.matchedOption("-o"))
            .flatMap(option -> option.stringValues().stream());
    Optional<String> format = first("-o ", formats, AsprofAdvice::format);
    if (!Commands.launches(command)) {
      return format;
    }
    List<String> events = parsed.matchedOptionValue("-e", List.of());
    Stream<String> targets =
        parsed.matchedPositionals().stream().flatMap(place -> place.stringValues().stream());
    return format
        .or(() -> first("-e ", events.stream(), AsprofAdvice::event))
        .or(() -> forAnyOf(targets.filter("jps"::equals).toList()));
  }

  private static Optional<String> first(
      String flag, Stream<String> words, Function<String, @Nullable String> adviser) {
    for (String word : words.toList()) {
      String advice = adviser.apply(word);
      if (advice != null) {
        return Optional.of("%s%s belongs to asprof; %s".formatted(flag, SafeText.of(word), advice));
      }
    }
    return Optional.empty();
  }

  private static @Nullable String format(String name) {
    return name.equals("tree")
        ? "the viewer (-f profile.html) has each method's callers and callees, and -o traces"
            + " prints whole stacks"
        : null;
  }

  /**
   * Advice for asprof-only events. Most would otherwise be taken for the name of a native function,
   * and the recording would wait for that function to be loaded.
   */
  private static @Nullable String event(String name) {
    if (Pattern.matches("(mem|trace|[ku](ret)?probe|syscalls|sched):.*|cpu/.*", name)
        || Pattern.matches("r(?=.*\\d)\\p{XDigit}{3,}", name)) {
      return "tracepoints, probes, watched addresses and raw counters need async-profiler or perf;"
          + " 'jfathom list' shows the events that can be recorded";
    }
    if (Pattern.matches("[^:]+\\.(?!so\\b)[\\p{Alpha}_$<*][^:.]*", name)) {
      return "counting a Java method's calls needs async-profiler, but -I keeps the samples that"
          + " were taken in a method";
    }
    return name.equals("nativemem") || name.equals("nativelock") ? word("--" + name) : null;
  }

  private static @Nullable String word(String word) {
    return switch (word) {
      case "start", "resume" ->
          "jfathom records for as long as it runs: put 'jfathom -f profile.html PID' in the"
              + " background, and kill it to write the file";
      case "stop" ->
          "stop the recording jfathom process with Ctrl-C or kill, and it will write its files";
      case "status", "metrics", "meminfo" ->
          "jfathom loads nothing into a JVM, so there is no status to ask for; 'jfathom top PID'"
              + " shows a live profile";
      case "collect" -> "leave it out, since recording is the default";
      case "check" -> "'jfathom list' shows the events that can be recorded";
      case "threaddump" -> "'jfathom dump PID' prints the stacks of all threads";
      case "load", "jcmd", "dumpheap", "inspectheap" ->
          "jfathom sends no commands to a JVM: use the JDK's jcmd";
      case "jps" -> "give a pid, a main class or a jar, which 'jfathom ps' lists";
      case "-v", "version" -> "-V prints the version";
      case "-L", "--log" -> "leave it out, since the closing summary tells what went wrong";
      case "--cstack" ->
          "leave it out, since native frames are always unwound; the viewer can hide them";
      case "-n", "--norm" -> "leave it out, since hidden classes always have stable names";
      case "--samples" -> "leave it out, since samples are counted unless --total is given";
      case "--tlab" -> "leave it out, since -e alloc always samples by TLABs";
      case "--all-user" ->
          "leave it out, since the kernel is sampled where allowed; the viewer can hide its frames";
      case "--all" -> "name the events, as in -e cpu,wall,alloc,lock";
      case "--nativemem", "--nofree" ->
          "-e malloc counts calls by stack, but bytes and leaks need async-profiler";
      case "--nativelock" -> "-e wall shows the threads that wait for native locks";
      case "--live" ->
          "-e alloc shows what is allocated, but what stays alive needs async-profiler";
      case "--jfrsync", "--jfropts" ->
          "-f profile.jfr holds the samples; record the JVM's own events with 'jcmd PID JFR.start'";
      case "--chunksize", "--chunktime" -> "--loop starts a new file in each period";
      case "--timeout" -> "give -d";
      case "--filter", "--ithread", "--xthread" ->
          "give -t, and pick threads with -I, -X or in the viewer";
      case "--inverted" -> "the viewer has a bottom-up graph, and --reverse reverses the stacks";
      case "--width", "--height" -> "leave it out, since the viewer fits its window";
      case "--fdtransfer", "--libpath", "--signal", "--clock", "--safe-mode", "--memlimit" ->
          "leave it out, since nothing is loaded into the JVM";
      case "--ttsp" ->
          "'jfathom dump PID' names a thread that keeps a safepoint waiting, but a profile of"
              + " short waits needs async-profiler";
      case "--trace" ->
          "timing single calls needs async-profiler; -e wall with -I shows a method's total time";
      case "--begin", "--end", "--nostop" ->
          "record it all as JFR, and cut it with the --from and --to of 'jfathom convert'";
      case "-F",
          "--features",
          "--sched",
          "--proc",
          "--target-cpu",
          "--record-cpu",
          "--nobatch",
          "--ratelimit" ->
          "jfathom has no equivalent";
      default -> null;
    };
  }
}
