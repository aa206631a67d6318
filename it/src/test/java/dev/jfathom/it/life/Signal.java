package dev.jfathom.it.life;

import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Running;
import dev.jfathom.linux.sys.Syscall;

/** Sends signals at once, where starting a shell for it would miss the moment. */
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

  /** Stops a jfathom. If that finds it in a hold it is left so, and otherwise continued. */
  static boolean stopsInHold(Running jfathom, int targetPid) {
    jfathom.await(
        "the stop",
        () -> {
          // One that is stopped in a hold can run on by itself, before we have looked.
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
