package dev.jfathom.it.confined;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Result;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A recording, whose stacks start with their threads, and its closing summary. */
record Seen(Collapsed stacks, String summary) {
  /** A function that libjvm.so does not export, and in which a Tenant spends time. */
  static final String HIDDEN_IN_PROFILE = "ObjectSynchronizer::current_thread_holds_lock";

  /** Replaces the offset of an unnamed function, which differs between builds of a JDK. */
  private static final String ANY_OFFSET = "+offset";

  /** What calls that function, and how it shows where it has no name. */
  static final String[] NAMELESS_IN_PROFILE = {"JVM_HoldsLock", "libjvm.so" + ANY_OFFSET};

  /** A function that libjvm.so does not export, and in which a thread waits. */
  static final String HIDDEN_IN_DUMP = "VMThread::run";

  private static final Map<String, String> TENANT_THREADS =
      Map.of(
          "the tenant's thread that hashes", "Tenant.hashes",
          "the tenant's thread that asks", "Tenant.asks");

  private static final int ENOUGH_SAMPLES = 20;
  private static final List<String> DURATIONS = List.of("400ms", "2s", "8s", "30s");

  /** Records again for longer where a busy machine has left too few samples to judge by. */
  static Seen record(Stage stage, List<?> wrapper, int pid, Predicate<Seen> isEnough) {
    for (int attempt = 0; ; attempt++) {
      List<?> flags = List.of("-t", "-i", "1ms", "-d", DURATIONS.get(attempt));
      Result result = stage.jfathom(wrapper, flags, "-o", "collapsed", pid).run().succeeded();
      String stacks = result.stdout().replaceAll("\\+0x\\p{XDigit}+", ANY_OFFSET);
      Seen seen = new Seen(Collapsed.parse(stacks), result.stderr());
      if (isEnough.test(seen)) {
        return seen;
      }
      assertThat(attempt + 1).as("not all that is wanted: %s", seen).isLessThan(DURATIONS.size());
    }
  }

  /**
   * Records a Tenant, and checks that its threads have their own names and whole stacks.
   *
   * @param wanted frames that must occur next to each other in some stack
   */
  static Seen recordTenant(Stage stage, List<?> wrapper, int pid, String... wanted) {
    Seen seen = record(stage, wrapper, pid, s -> s.hasEnoughOfTenant() && s.has(wanted));
    TENANT_THREADS.forEach((name, method) -> {
      Collapsed thread = seen.thread(name);
      assertThat(seen.stacks.under(method).total())
          .as("%s", seen)
          .isEqualTo(thread.under(method).total());
      // A sample can hit the few instructions at which no stack can be walked.
      double tolerated = 1.0 / thread.total() + 0.02;
      assertThat(thread.share(s -> s.has(s.root(), "java/lang/Thread.run") && s.has(method)))
          .as("%s", thread)
          .isGreaterThan(1 - tolerated);
    });
    return seen;
  }

  /** The same for a dump, whose text it returns. */
  static String dumpTenant(Stage stage, List<?> wrapper, int pid) {
    String dump = stage.jfathom(wrapper, "dump", pid).run().succeeded().stdout();
    TENANT_THREADS.forEach(
        (name, method) -> assertThat(threadIn(dump, name)).contains("at " + method + "("));
    assertThat(threadIn(dump, "main")).contains("at Tenant.main(").doesNotContain("[incomplete");
    return dump;
  }

  static String threadIn(String dump, String name) {
    assertThat(dump).contains("\n\"" + name + "\" ");
    String rest = dump.substring(dump.indexOf("\n\"" + name + "\" ") + 1) + "\n\"";
    return rest.substring(0, rest.indexOf("\n\""));
  }

  Collapsed thread(String name) {
    return stacks.thread(name);
  }

  private boolean has(String... neighbours) {
    return stacks.under(neighbours).total() > 0;
  }

  private boolean hasEnoughOfTenant() {
    return TENANT_THREADS.values().stream()
        .allMatch(method -> stacks.under(method).total() >= ENOUGH_SAMPLES);
  }
}
