package dev.jfathom.recorder.count;

import dev.jfathom.core.SetupException;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.Trigger;
import dev.jfathom.linux.sys.Errno;
import dev.jfathom.process.find.Rights;

/** Says why the kernel refused an event, and what would provide it. */
final class Obstacles {
  static final String NO_FREE_BREAKPOINT =
      "a thread's four debug registers are taken: alloc needs two and a function one, so record"
          + " fewer at once, or end any other profiler or debugger";

  private Obstacles() {}

  static SetupException explain(Trigger.Type type, PerfException refusal) {
    String words =
        switch (refusal.errno()) {
          case Errno.ENOENT, Errno.ENODEV, Errno.EOPNOTSUPP, Errno.EINVAL -> missing(type, refusal);
          case Errno.ENOSPC, Errno.EBUSY -> taken(type);
          default -> Rights.current().explain(refusal);
        };
    return new SetupException(words, refusal);
  }

  private static String missing(Trigger.Type type, PerfException refusal) {
    return switch (type) {
      case SOFTWARE -> Rights.current().explain(refusal);
      case HARDWARE, CACHE ->
          "this CPU or virtual machine has no such hardware counter: use bare metal, or a virtual"
              + " machine with its PMU switched on";
      case BREAKPOINT ->
          "this machine has no debug registers: use a kernel with CONFIG_HAVE_HW_BREAKPOINT,"
              + " outside any sandbox that hides them";
    };
  }

  private static String taken(Trigger.Type type) {
    return type == Trigger.Type.BREAKPOINT
        ? NO_FREE_BREAKPOINT
        : "the counters are taken: end the other profiler";
  }
}
