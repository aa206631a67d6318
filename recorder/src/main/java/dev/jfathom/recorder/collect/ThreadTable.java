package dev.jfathom.recorder.collect;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.procedures.IntIntProcedure;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.linux.proc.ProcessFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Numbers the threads of each slice, and finds each one's best name while it lives. */
final class ThreadTable {
  private static final int UNNUMBERED = -1;
  private static final int MIN_THREADS_BETWEEN_SWEEPS = 512;

  /** The kernel hears of no new name that another thread gives, nor of any in JDK 8. */
  private static final long NAME_CHECK_NANOS = 1_000_000_000;

  private static final class LiveThread {
    /** In the present slice. */
    int number = UNNUMBERED;

    /** As the slices know it; null until it has a sample. */
    @Nullable ProfiledThread published;

    @Nullable String kernelName;
    @Nullable String javaName;

    /** Null once the Java name is known and has not changed since. */
    @Nullable Backoff nameAttempts;

    boolean wasGone;
    long nextNameCheck;

    /** A name that one check has read. It counts once another has, as the heap may be moving. */
    @Nullable String doubtedName;

    /** Its id in its own pid namespace; 0 until its Java name is first read. */
    int innerId;
  }

  private final IntObjectHashMap<LiveThread> live = new IntObjectHashMap<>();
  private final Map<ProfiledThread, Integer> withoutId = new HashMap<>();
  private final List<ProfiledThread> numbered = new ArrayList<>();

  private int serial;
  private int sweepAt = MIN_THREADS_BETWEEN_SWEEPS;

  /** Hands over the threads that were sampled or renamed since the last cut. */
  List<ProfiledThread> cut() {
    List<ProfiledThread> slice = List.copyOf(numbered);
    numbered.clear();
    withoutId.clear();
    for (var thread : live.values()) {
      thread.value.number = UNNUMBERED;
    }
    return slice;
  }

  /** The number of a thread that has just been sampled. */
  int numberOf(Target target, int tid, long nowNanos) {
    LiveThread thread = live(tid);
    if (thread.published == null) {
      thread.nameAttempts = new Backoff(nowNanos);
      if (thread.kernelName == null && !target.isReaped()) {
        thread.kernelName = target.files().comm(tid).orElse(null);
      }
      thread.published =
          new ProfiledThread(target.files().pid(), tid, nameOf(thread), serial++, target.program());
    }
    if (thread.number == UNNUMBERED) {
      thread.number = add(thread.published);
    }
    if (thread.nameAttempts != null && thread.nameAttempts.isDue(nowNanos)) {
      adopt(readJavaName(target, tid, thread), thread, nowNanos);
    } else if (thread.nameAttempts == null && nowNanos - thread.nextNameCheck >= 0) {
      checkName(readJavaName(target, tid, thread), thread, nowNanos);
    }
    return thread.number;
  }

  /** The number of a stand-in for whichever threads of a process used time that was not sampled. */
  int numberOfUnknown(int pid, String program) {
    return numberWithoutId(new ProfiledThread(pid, ProfiledThread.NO_ID, "any thread").in(program));
  }

  int numberOfVirtual(Target target, Optional<String> name) {
    return numberWithoutId(
        ProfiledThread.virtual(target.files().pid(), name.orElse("")).in(target.program()));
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

  void forEachSampled(IntIntProcedure action) {
    for (var thread : live) {
      if (thread.value.published != null) {
        action.apply(thread.value.published.pid(), thread.key);
      }
    }
  }

  /** A later thread with the same id is another thread. */
  void exited(int tid) {
    live.remove(tid);
  }

  private int numberWithoutId(ProfiledThread thread) {
    return withoutId.computeIfAbsent(thread, this::add);
  }

  private int add(ProfiledThread thread) {
    numbered.add(thread);
    return numbered.size() - 1;
  }

  private static @Nullable String readJavaName(Target target, int tid, LiveThread thread) {
    Target.Jvm jvm = target.jvm();
    if (jvm == null) {
      return null;
    }
    thread.innerId = thread.innerId == 0 ? target.files().innerThreadId(tid) : thread.innerId;
    return jvm.threads().nameOf(thread.innerId);
  }

  private void checkName(@Nullable String name, LiveThread thread, long nowNanos) {
    boolean isNew = name != null && !name.equals(thread.javaName);
    if (isNew && thread.doubtedName == null) {
      thread.doubtedName = name;
      return;
    }
    adopt(Objects.equals(name, thread.doubtedName) ? name : thread.javaName, thread, nowNanos);
  }

  private void adopt(@Nullable String name, LiveThread thread, long nowNanos) {
    thread.doubtedName = null;
    thread.nextNameCheck = nowNanos + NAME_CHECK_NANOS;
    if (name != null) {
      thread.javaName = name;
      thread.nameAttempts = null;
      publish(thread);
    }
  }

  /** A better name goes into this slice even with no sample, for the sake of the earlier ones. */
  private void publish(LiveThread thread) {
    ProfiledThread old = thread.published;
    if (old == null || old.name().equals(nameOf(thread))) {
      return;
    }
    thread.published =
        new ProfiledThread(old.pid(), old.tid(), nameOf(thread), old.serial(), old.program());
    if (thread.number == UNNUMBERED) {
      thread.number = add(thread.published);
    } else {
      numbered.set(thread.number, thread.published);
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
      if (live.size() >= sweepAt) {
        sweep();
      }
      thread = new LiveThread();
      live.put(tid, thread);
    }
    return thread;
  }

  /**
   * News of an exit can be lost, and a probe's samples can come after it. A thread is kept for one
   * more sweep after it has gone, for the sake of the samples that are still to be walked.
   */
  private void sweep() {
    live.removeAll((int _, LiveThread thread) -> thread.wasGone);
    int alive = 0;
    for (var thread : live) {
      thread.value.wasGone = new ProcessFiles(thread.key).stat(thread.key).isEmpty();
      alive += thread.value.wasGone ? 0 : 1;
    }
    sweepAt = live.size() + Math.max(MIN_THREADS_BETWEEN_SWEEPS, alive);
  }
}
