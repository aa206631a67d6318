package dev.jfathom.it.harness;

/** What a process left behind. */
public record Result(int status, String stdout, String stderr) {
  /** Returns this result if the status is 0, and otherwise fails with all of its output. */
  public Result succeeded() {
    if (status != 0) {
      throw new AssertionError("the command failed: " + this);
    }
    return this;
  }
}
