package dev.jfathom.core.view;

import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;

/** Names the threads and processes of one profile. The names are not yet escaped for printing. */
public final class ThreadLabels {
  private static final int NO_PID = -1;

  private final boolean withProcess;

  /**
   * Threads get their process if the options ask for it, or if several processes run managed code.
   */
  public ThreadLabels(Profile profile, ViewOptions options) {
    withProcess = options.processes() || hasSeveralManagedProcesses(profile);
  }

  /** As in {@code Worker pid=122}. */
  static String process(ProfiledThread thread) {
    String label = (thread.program() + (thread.pid() > 0 ? " pid=" + thread.pid() : "")).strip();
    return label.isEmpty() ? "unknown process" : label;
  }

  /** As in {@code main}, or {@code Worker pid=122: main}. */
  public String name(ProfiledThread thread) {
    return prefix(thread) + thread.name();
  }

  /** The name, and then the id as in {@link FrameNames#thread}. */
  public String withId(ProfiledThread thread) {
    return prefix(thread) + FrameNames.thread(thread);
  }

  private String prefix(ProfiledThread thread) {
    return withProcess ? process(thread) + ": " : "";
  }

  /**
   * Whether more than one process runs managed code. Other processes, such as a launcher script's
   * shell, are ignored: they are sampled only by chance.
   */
  private static boolean hasSeveralManagedProcesses(Profile profile) {
    if (profile.threads().stream().mapToInt(ProfiledThread::pid).distinct().count() < 2) {
      return false;
    }
    StackTable stacks = profile.stacks();
    boolean[] hasManaged = new boolean[stacks.size()];
    for (int stack = StackTable.EMPTY + 1; stack < hasManaged.length; stack++) {
      hasManaged[stack] =
          hasManaged[stacks.parent(stack)] || profile.frames().get(stacks.frame(stack)).isManaged();
    }
    int first = NO_PID;
    for (Series series : profile.series()) {
      Samples samples = series.samples();
      for (int row = 0; row < samples.size(); row++) {
        int pid = profile.threads().get(samples.thread(row)).pid();
        if (hasManaged[samples.stack(row)] && pid != first) {
          if (first != NO_PID) {
            return true;
          }
          first = pid;
        }
      }
    }
    return false;
  }
}
