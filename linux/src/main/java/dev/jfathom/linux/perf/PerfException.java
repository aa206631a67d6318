package dev.jfathom.linux.perf;

/** The kernel refused to open an event or to map its ring. */
public final class PerfException extends Exception {
  private static final long serialVersionUID = 1;

  /** What was refused. */
  public enum Step {
    OPEN,
    MAP
  }

  private final Step step;
  private final int errno;

  public PerfException(Step step, int errno) {
    super(
        (step == Step.OPEN ? "opening a perf event" : "mapping a perf ring")
            + " gave errno "
            + errno);
    this.step = step;
    this.errno = errno;
  }

  public Step step() {
    return step;
  }

  public int errno() {
    return errno;
  }
}
