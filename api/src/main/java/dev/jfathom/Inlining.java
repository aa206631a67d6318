package dev.jfathom;

/** Whether a walk gives the methods that were compiled into their callers. */
public enum Inlining {
  /** Gives every method, as a Java stack trace does. */
  INCLUDE,
  /** Gives only the frames that take room on the stack. */
  SKIP
}
