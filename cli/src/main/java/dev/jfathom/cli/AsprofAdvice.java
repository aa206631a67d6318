package dev.jfathom.cli;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What to use in place of the actions and flags of async-profiler's that jfathom lacks. */
final class AsprofAdvice {
  private AsprofAdvice() {}

  /** For the first of these words that is one of them. */
  static Optional<String> forAnyOf(List<String> words) {
    for (String word : words) {
      String name = word.replaceFirst("=.*", "");
      String advice = advice(name);
      if (advice != null) {
        return Optional.of("%s is asprof's; %s".formatted(name, advice));
      }
    }
    return Optional.empty();
  }

  private static @Nullable String advice(String word) {
    return switch (word) {
      case "start", "resume" ->
          "jfathom records while it runs: put 'jfathom -f profile.html PID' in the background,"
              + " and kill it to write the file";
      case "stop" -> "end the jfathom that records, with Ctrl-C or kill, and it writes its files";
      case "status", "metrics", "meminfo" ->
          "nothing of jfathom stays in a JVM to be asked: see 'jfathom top PID'";
      case "collect" -> "leave it out, since recording is the default";
      case "check" -> "'jfathom list' shows the events that can be recorded";
      case "--cstack" ->
          "leave it out, since native frames are always unwound; the viewer can hide them";
      case "-n", "--norm" -> "leave it out, since hidden classes always have stable names";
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
      case "--filter" -> "give -t, and pick threads with -I or in the viewer";
      case "--inverted" -> "the viewer has a bottom-up graph, and --reverse turns stacks round";
      case "--fdtransfer", "--libpath", "--signal", "--clock", "--safe-mode", "-F", "--features" ->
          "leave it out, since nothing is loaded into the JVM";
      case "--ttsp",
          "--begin",
          "--end",
          "--nostop",
          "--trace",
          "--sched",
          "--proc",
          "--target-cpu",
          "--record-cpu" ->
          "jfathom has nothing like it";
      default -> null;
    };
  }
}
