package dev.jfathom.formats.jfr;

import dev.jfathom.core.profile.ThreadState;

/** The states of a sampled thread, by their names in a file. */
public enum SampleState {
  /** async-profiler's converter treats this state as a CPU sample, and all others as wall-clock. */
  STATE_DEFAULT(0, ThreadState.RUNNING),
  STATE_RUNNABLE(1, ThreadState.RUNNING),
  STATE_SLEEPING(2, ThreadState.SLEEPING),
  STATE_BLOCKED_ON_MONITOR_ENTER(3, ThreadState.BLOCKED),
  STATE_PARKED(4, ThreadState.PARKED);

  public final int key;
  public final ThreadState state;

  SampleState(int key, ThreadState state) {
    this.key = key;
    this.state = state;
  }

  public static SampleState onWallClock(ThreadState state) {
    return switch (state) {
      case RUNNING -> STATE_RUNNABLE;
      case SLEEPING -> STATE_SLEEPING;
      case BLOCKED -> STATE_BLOCKED_ON_MONITOR_ENTER;
      case PARKED -> STATE_PARKED;
    };
  }

  /**
   * The state with this name. Unknown names are the JDK's other waiting states, read as sleeping.
   */
  public static SampleState named(String name) {
    for (SampleState state : values()) {
      if (state.name().equals(name)) {
        return state;
      }
    }
    return STATE_SLEEPING;
  }
}
