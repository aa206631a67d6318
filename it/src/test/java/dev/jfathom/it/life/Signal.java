package dev.jfathom.it.life;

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

  void sendTo(long pid) {
    Syscall.KILL.call(pid, number);
  }
}
