package dev.jfathom.recorder;

/** How samples are taken. */
public enum EngineChoice {
  /** By perf, and by suspending threads where perf copies too little of a stack or is denied. */
  AUTO,
  /** By perf alone, which never suspends a thread. */
  PERF,
  /** By suspending one running thread at a time. */
  STOP
}
