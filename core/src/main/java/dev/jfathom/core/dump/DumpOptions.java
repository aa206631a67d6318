package dev.jfathom.core.dump;

import java.util.List;

/**
 * What to show of a dump.
 *
 * @param javaOnly no native frames, and no threads that the JVM does not know
 * @param fullStack keep the launcher's and the VM's frames below a thread's first Java frame
 * @param group fold the threads that have the same stack
 */
public record DumpOptions(boolean javaOnly, boolean fullStack, boolean group) {
  public List<DumpedThread> threadsOf(ThreadDump dump) {
    int crashed = dump.crash() == null ? 0 : dump.crash().tid();
    return dump.threads().stream()
        .filter(thread -> !javaOnly || thread.java() != null || thread.os().tid() == crashed)
        .toList();
  }

  public ThreadStack shown(ThreadStack stack) {
    ThreadStack trimmed = fullStack ? stack : stack.fromJavaRoot();
    return javaOnly ? trimmed.javaOnly() : trimmed;
  }
}
