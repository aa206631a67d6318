package dev.jfathom.it.life;

import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Running;
import dev.jfathom.linux.sys.Syscall;

/** Sends signals directly, since starting a shell for it would be too slow to hit the moment. */
enum Signal {
  HUP(1),
  INT(2),
  KILL(9),
  USR1(10),
  TERM(15),
  CONT(18),
  STOP(19),
  TSTP(20),
  XCPU(24);

  private final int number;

  Signal(int number) {
    this.number = number;
  }

  /** Stops a jfathom. If it has a thread suspended, leaves it stopped; otherwise continues it. */
  static boolean stopsInSuspension(Running jfathom, int targetPid) {
    jfathom.await(
        "the stop",
        () -> {
          // A jfathom that is stopped during a suspension can resume by itself before we check, so
          // repeat the signal.
          STOP.sendTo(jfathom.pid());
          return Proc.isStopped(jfathom.pid());
        });
    boolean caught = Proc.isTraced(targetPid);
    if (!caught) {
      CONT.sendTo(jfathom.pid());
    }
    return caught;
  }

  void sendTo(long pid) {
    Syscall.KILL.call(pid, number);
  }
}
