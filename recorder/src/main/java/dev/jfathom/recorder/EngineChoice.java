package dev.jfathom.recorder;

/** How samples are taken. */
public enum EngineChoice {
  /** By the best means that is allowed, and by suspending threads where that is not enough. */
  AUTO,

  /** By BPF where it is allowed, and otherwise by perf. For a process that records itself. */
  NEVER_SUSPEND,

  /** By perf's events, with a BPF program that copies whole stacks. No thread is suspended. */
  BPF,

  /** By perf alone, which copies less than 64 KiB of a stack. No thread is suspended. */
  PERF,

  /** By suspending one running thread at a time. */
  STOP;

  boolean triesBpf() {
    return this != PERF && this != STOP;
  }

  boolean maySuspend() {
    return this == AUTO || this == STOP;
  }
}
