package dev.jfathom.linux.process;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The breakpoints and counters that this process has set in other processes. Their cost is limited
 * only while this process runs, so the {@link Watchdog} keeps its timers running while there are
 * any, and switches them off before it lets this process stop.
 */
public final class Traps {
  /** Both calls come from one thread, and nothing may switch the events on in between. */
  public interface Switch {
    void switchOff();

    void switchOn();
  }

  private static final List<Switch> ALL = new CopyOnWriteArrayList<>();

  private Traps() {}

  /** Guards events that are about to be switched on in a process. */
  public static void add(int pid, Switch events) {
    ALL.add(events);
    Suspender.startWatchdog(pid);
  }

  public static void remove(Switch events) {
    ALL.remove(events);
  }

  static boolean exist() {
    return !ALL.isEmpty();
  }

  static void whileOff(Runnable pause) {
    List<Switch> off = new ArrayList<>();
    try {
      for (Switch events : ALL) {
        events.switchOff();
        off.add(events);
      }
      pause.run();
    } finally {
      off.forEach(Switch::switchOn);
    }
  }
}
