package dev.jfathom.recorder;

import dev.jfathom.linux.launch.CallerSignals;
import dev.jfathom.linux.sys.Pipes;

/** Facts about the program that started jfathom, which the command line cannot get from the JDK. */
public final class Caller {
  private Caller() {}

  /**
   * Stops ignoring SIGINT, so that a handler can be installed, and returns whether the caller
   * ignores it. See {@link CallerSignals#reclaimInterrupt}.
   */
  public static boolean reclaimInterrupt() {
    return CallerSignals.reclaimInterrupt();
  }

  /** Whether the reader of one of our descriptors has closed its end. */
  public static boolean hasStoppedReading(int descriptor) {
    return Pipes.hasLostItsReader(descriptor);
  }
}
