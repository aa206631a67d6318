package dev.jfathom.core.walk;

/** Why a walk ended. Anything but {@link #ROOT} means that frames are missing. */
public enum StopReason {
  ROOT("root reached"),
  /** The caller's frame lies beyond the copied part of the stack. */
  COPY_EXHAUSTED("stack deeper than the copy"),
  /** The process ended before the frame's code or method could be read. */
  TARGET_EXITED("process had exited"),
  /** The frame's code or method is in neither the core file nor a file that can be trusted. */
  NOT_IN_CORE("memory is missing from the core"),
  /** No unwinder knows the code at a pc. */
  UNKNOWN_CODE("unknown code"),
  /** The code is known, but no rule for it led to a caller that passed the checks. */
  NO_CALLER("no caller found"),
  /** The code or method was freed or replaced after the sample was taken. */
  STALE_CODE("stale code"),
  /** The runtime was replacing frames, and the new ones were not filled in yet. */
  FRAMES_REBUILT("deoptimization in progress"),
  /** The callers belong to a virtual thread and are kept outside the stack. */
  FRAMES_IN_HEAP("frames in the heap"),
  /** The sample has no user registers, as when a thread is exiting. */
  NO_USER_STACK("no user stack"),
  /** The root was reached, but frames before a landmark were skipped and replaced by a marker. */
  GAP("native frames missing"),
  /** On this CPU, generated code is unwound only where it has made a call. */
  UNSUPPORTED("running Java code is unsupported on this CPU"),
  /**
   * A signal handler runs on a stack of its own, so the copy lacks the frames that it interrupted.
   */
  SIGNAL_STACK("on a signal's own stack"),
  NO_PROGRESS("no progress"),
  DEPTH_LIMIT("depth limit");

  private final String description;

  StopReason(String description) {
    this.description = description;
  }

  /** A few words for users. */
  public String description() {
    return description;
  }
}
