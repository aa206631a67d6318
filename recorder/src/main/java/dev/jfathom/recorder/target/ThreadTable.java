package dev.jfathom.recorder.target;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.profile.ProfiledThread;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Numbers the threads that have samples, and finds each one's best name while it lives. */
final class ThreadTable {
  private static final int UNNUMBERED = -1;

  private static final class LiveThread {
    int number = UNNUMBERED;
    @Nullable String kernelName;
    @Nullable String javaName;

    /** Null once the Java name is known and has not changed since. */
    @Nullable Backoff nameAttempts;
  }

  private final IntObjectHashMap<LiveThread> live = new IntObjectHashMap<>();
  private final Map<ProfiledThread, Integer> withoutId = new HashMap<>();
  private final List<ProfiledThread> numbered = new ArrayList<>();

  List<ProfiledThread> threads() {
    return numbered;
  }

  /** The number of a thread that has just been sampled. */
  int numberOf(Target target, int tid, long nowNanos) {
    LiveThread thread = live(tid);
    if (thread.number == UNNUMBERED) {
      thread.number = numbered.size();
      thread.nameAttempts = new Backoff(nowNanos);
      if (thread.kernelName == null) {
        thread.kernelName = target.files().comm(tid).orElse(null);
      }
      numbered.add(new ProfiledThread(target.files().pid(), tid, nameOf(thread)));
    }
    if (thread.nameAttempts != null && thread.nameAttempts.isDue(nowNanos)) {
      readJavaName(target, tid, thread);
    }
    return thread.number;
  }

  /** The number of a stand-in for whichever threads of a process used time that was not sampled. */
  int numberOfUnknown(int pid) {
    return numberWithoutId(pid, "any thread");
  }

  /** Virtual threads go by their names alone, and those that have none share one. */
  int numberOfVirtual(int pid, Optional<String> name) {
    return numberWithoutId(pid, name.orElse("virtual thread"));
  }

  void started(int tid, int parentTid) {
    LiveThread parent = live.get(parentTid);
    LiveThread thread = live(tid);
    if (thread.kernelName == null && parent != null) {
      thread.kernelName = parent.kernelName;
    }
  }

  /** The JVM passes a thread's new name on to the kernel, so the Java name is read again too. */
  void renamed(int tid, String kernelName, long nowNanos) {
    LiveThread thread = live(tid);
    thread.kernelName = kernelName;
    thread.nameAttempts = new Backoff(nowNanos);
    publish(thread);
  }

  /** A later thread with the same id is another thread. */
  void exited(int tid) {
    live.remove(tid);
  }

  private int numberWithoutId(int pid, String name) {
    return withoutId.computeIfAbsent(
        new ProfiledThread(pid, ProfiledThread.NO_ID, name),
        thread -> {
          numbered.add(thread);
          return numbered.size() - 1;
        });
  }

  private void readJavaName(Target target, int tid, LiveThread thread) {
    Target.Jvm jvm = target.jvm();
    String name = jvm == null ? null : jvm.threads().nameOf(target.files().innerThreadId(tid));
    if (name != null) {
      thread.javaName = name;
      thread.nameAttempts = null;
      publish(thread);
    }
  }

  private void publish(LiveThread thread) {
    if (thread.number != UNNUMBERED) {
      ProfiledThread old = numbered.get(thread.number);
      numbered.set(thread.number, new ProfiledThread(old.pid(), old.tid(), nameOf(thread)));
    }
  }

  private static String nameOf(LiveThread thread) {
    if (thread.javaName != null) {
      return thread.javaName;
    }
    return thread.kernelName == null ? "unknown" : thread.kernelName;
  }

  private LiveThread live(int tid) {
    LiveThread thread = live.get(tid);
    if (thread == null) {
      thread = new LiveThread();
      live.put(tid, thread);
    }
    return thread;
  }
}
