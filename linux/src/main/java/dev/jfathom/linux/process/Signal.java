package dev.jfathom.linux.process;

/** The signals that ask a process to end. */
public enum Signal {
  HUP(1),
  INT(2),
  TERM(15);

  final int number;

  Signal(int number) {
    this.number = number;
  }
}
