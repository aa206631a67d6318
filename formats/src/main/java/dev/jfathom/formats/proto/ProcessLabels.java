package dev.jfathom.formats.proto;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The program and runtime labels of a sample. Both are empty in a profile of one process, since the
 * file's header then describes the process.
 */
final class ProcessLabels {
  /** Identifies a process by pid and program, since a pid can run one program after another. */
  private record Key(int pid, String program) {
    Key(ProfiledThread thread) {
      this(thread.pid(), thread.program());
    }
  }

  private final boolean hasSeveralProcesses;
  private final Map<Key, String> runtimes = new HashMap<>();

  ProcessLabels(Profile profile) {
    hasSeveralProcesses =
        profile.threads().stream().mapToInt(ProfiledThread::pid).distinct().count() > 1;
    if (hasSeveralProcesses) {
      findRuntimes(profile);
    }
  }

  String program(ProfiledThread thread) {
    return hasSeveralProcesses ? thread.program() : "";
  }

  /** Such as {@code Java}; empty if no sample of the thread's process has a managed frame. */
  String runtime(ProfiledThread thread) {
    return runtimes.getOrDefault(new Key(thread), "");
  }

  private void findRuntimes(Profile profile) {
    StackTable stacks = profile.stacks();
    @Nullable String[] byStack = new String[stacks.size()];
    for (int stack = StackTable.EMPTY + 1; stack < byStack.length; stack++) {
      Frame frame = profile.frames().get(stacks.frame(stack));
      byStack[stack] = frame.isManaged() ? frame.runtime().name() : byStack[stacks.parent(stack)];
    }
    for (Series series : profile.series()) {
      Samples samples = series.samples();
      for (int row = 0; row < samples.size(); row++) {
        String runtime = byStack[samples.stack(row)];
        if (runtime != null) {
          runtimes.putIfAbsent(new Key(profile.threads().get(samples.thread(row))), runtime);
        }
      }
    }
  }
}
