package dev.jfathom.it.harness;

/** The exit status and output of a process. */
public record Result(int status, String stdout, String stderr) {
  /** Returns this result if the status is 0, and otherwise fails with all of its output. */
  public Result succeeded() {
    if (status != 0) {
      throw new AssertionError("the command failed: " + this);
    }
    return this;
  }

  /** Checks that jfathom exited with this status after one line on stderr, and returns the line. */
  public String refusal(int expectedStatus) {
    if (status != expectedStatus || !stdout.isEmpty() || !stderr.matches("jfathom: .*\n")) {
      throw new AssertionError("expected one line and status " + expectedStatus + ", got " + this);
    }
    return stderr;
  }
}
