package dev.jfathom.recorder.count;

import static dev.jfathom.linux.perf.Trigger.Type.CACHE;
import static dev.jfathom.linux.perf.Trigger.Type.HARDWARE;
import static dev.jfathom.linux.perf.Trigger.Type.SOFTWARE;

import dev.jfathom.core.SetupException;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.Trigger;
import dev.jfathom.process.find.Rights;
import dev.jfathom.recorder.perf.limit.LimitedEvents;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One of perf's events, by the name that {@code perf list} gives it.
 *
 * @param config its number in perf_event.h
 * @param usualInterval gives a busy thread some hundreds of samples a second
 */
public record Counter(String name, Trigger.Type type, long config, long usualInterval) {
  // A cache event's number: | result: 8 | operation: 8 | cache: 8 |
  private static final int L1_DATA = 0;
  private static final int L1_CODE = 1;
  private static final int LAST_LEVEL = 2;
  private static final int DATA_TLB = 3;
  private static final int CODE_TLB = 4;
  private static final int STORE = 1 << 8;
  private static final int MISS = 1 << 16;

  private static final long CONSTANT = 10_000_000;
  private static final long FREQUENT = 1_000_000;
  private static final long COMMON = 100_000;
  private static final long OCCASIONAL = 10_000;
  private static final long FAULTS = 100;

  private static final Counter SWITCHES = new Counter("context-switches", SOFTWARE, 3, 1);
  private static final Counter MIGRATIONS = new Counter("cpu-migrations", SOFTWARE, 4, 1);

  public static final List<Counter> ALL =
      List.of(
          new Counter("page-faults", SOFTWARE, 2, FAULTS),
          new Counter("minor-faults", SOFTWARE, 5, FAULTS),
          new Counter("major-faults", SOFTWARE, 6, 1),
          SWITCHES,
          MIGRATIONS,
          new Counter("cycles", HARDWARE, 0, CONSTANT),
          new Counter("instructions", HARDWARE, 1, CONSTANT),
          new Counter("cache-references", HARDWARE, 2, COMMON),
          new Counter("cache-misses", HARDWARE, 3, OCCASIONAL),
          new Counter("branches", HARDWARE, 4, FREQUENT),
          new Counter("branch-misses", HARDWARE, 5, COMMON),
          new Counter("bus-cycles", HARDWARE, 6, FREQUENT),
          new Counter("stalled-cycles-frontend", HARDWARE, 7, CONSTANT),
          new Counter("stalled-cycles-backend", HARDWARE, 8, CONSTANT),
          new Counter("ref-cycles", HARDWARE, 9, CONSTANT),
          new Counter("L1-dcache-loads", CACHE, L1_DATA, FREQUENT),
          new Counter("L1-dcache-load-misses", CACHE, L1_DATA | MISS, COMMON),
          new Counter("L1-icache-load-misses", CACHE, L1_CODE | MISS, COMMON),
          new Counter("LLC-loads", CACHE, LAST_LEVEL, COMMON),
          new Counter("LLC-load-misses", CACHE, LAST_LEVEL | MISS, OCCASIONAL),
          new Counter("LLC-store-misses", CACHE, LAST_LEVEL | STORE | MISS, OCCASIONAL),
          new Counter("dTLB-load-misses", CACHE, DATA_TLB | MISS, OCCASIONAL),
          new Counter("iTLB-load-misses", CACHE, CODE_TLB | MISS, OCCASIONAL));

  private static final Map<String, String> ALIASES =
      Map.of(
          "faults", "page-faults",
          "cs", "context-switches",
          "migrations", "cpu-migrations",
          "cpu-cycles", "cycles",
          "branch-instructions", "branches");

  public static Optional<Counter> named(String name) {
    String usual = ALIASES.getOrDefault(name, name);
    return ALL.stream().filter(counter -> counter.name.equals(usual)).findFirst();
  }

  Trigger trigger(long interval) {
    return new Trigger(type, config, interval);
  }

  /**
   * Tries the counter, and returns whether it counts in the kernel too.
   *
   * @throws SetupException with the reason and the fix but not the event's name, if it is not
   *     available
   */
  boolean check() {
    try {
      boolean inKernel = LimitedEvents.check(trigger(usualInterval));
      if (!inKernel && (equals(SWITCHES) || equals(MIGRATIONS))) {
        throw new SetupException("it happens in the kernel: " + Rights.KERNEL_FIX);
      }
      return inKernel;
    } catch (PerfException refusal) {
      throw Obstacles.explain(type, refusal);
    }
  }
}
