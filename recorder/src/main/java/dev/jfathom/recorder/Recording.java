package dev.jfathom.recorder;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Profile;
import java.util.List;
import java.util.function.Consumer;

/** One recording of one target. */
@SuppressWarnings("DoNotCallSuggester")
public final class Recording implements AutoCloseable {
  /** The signals that can be passed on to a launched command. */
  public enum Signal {
    HUP,
    INT,
    TERM
  }

  private Recording() {}

  /** Prepares to record a running process. */
  public static Recording attach(int pid, RecordingOptions options) {
    throw unavailable();
  }

  /** Starts a command. Call {@link #run} at once. */
  public static Recording launch(List<String> command, RecordingOptions options) {
    throw unavailable();
  }

  public int pid() {
    throw unavailable();
  }

  /** Records until the duration ends, the target exits or {@link #stop} is called. */
  public Profile run(Consumer<Progress> progress) {
    throw unavailable();
  }

  /** Makes {@link #run} return soon. Any thread may call this. */
  public void stop() {
    throw unavailable();
  }

  /** Signals the launched command, unless it has ended. Any thread may call this. */
  public void signal(Signal signal) {
    throw unavailable();
  }

  /** Waits for the launched command, and returns its status, or 128 plus the fatal signal. */
  public int awaitExit() {
    throw unavailable();
  }

  @Override
  public void close() {}

  private static SetupException unavailable() {
    return new SetupException("this build has no capture engine");
  }
}
