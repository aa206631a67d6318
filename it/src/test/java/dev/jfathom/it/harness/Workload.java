package dev.jfathom.it.harness;

import java.util.List;

/** Starts the programs in {@code it/src/main}. Each one's comment states its true profile. */
public final class Workload {
  private Workload() {}

  /** Starts a workload and waits until it has warmed up and says "ready". The caller closes it. */
  public static Running start(Jdk jdk, List<String> flags, String name, Object... arguments) {
    Running workload = Command.of(jdk.command(flags, name, arguments)).start();
    try {
      workload.awaitStdout("ready\n");
      return workload;
    } catch (AssertionError e) {
      workload.close();
      throw e;
    }
  }
}
