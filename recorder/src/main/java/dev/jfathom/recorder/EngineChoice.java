package dev.jfathom.recorder;

/** How samples are taken. */
public enum EngineChoice {
  /** By perf, with holds where its copy of a stack is not enough or where it is denied. */
  AUTO,
  /** By perf alone, which never holds a thread. */
  PERF,
  /** By holding one running thread at a time. */
  STOP
}
