package dev.jfathom.recorder.collect;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.ThreadNumbers;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.proc.ProcessFiles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Gives each sample its thread, under the name that it had then. Near a renaming, that name is
 * known only after the next drain. So a row first holds a slot, which the cut turns into the number
 * of a thread.
 */
public final class ThreadTable {
  private static final int UNDECIDED = -1;
  private static final int MIN_THREADS_BETWEEN_SWEEPS = 512;

  /** Limits the names that one poll reads, since each costs a system call, every millisecond. */
  private static final int READ_PER_POLL = 32;

  /** How long to wait for a starting runtime to give its threads their names. */
  private static final long NAMING_NANOS = 2_000_000_000;

  private static final long EXITED_NANOS = 100_000_000;

  /** Where no source reports exits, threads are checked this often, since ids get reused. */
  private static final long SWEEP_NANOS = 1_000_000_000;

  /** With many threads, the pause between checks is at least this many times a check's duration. */
  private static final int SWEEP_PAUSE_FACTOR = 200;

  /** The threads of a slice, and each slot's index among them. */
  record Slice(List<ProfiledThread> threads, IntArrayList numberOfSlot) {}

  private final IntObjectHashMap<LiveThread> live = new IntObjectHashMap<>();
  private final Map<Integer, Integer> slotsWithoutId = new HashMap<>();
  private final IntArrayList numberOfSlot = new IntArrayList();
  private final Queue<KeptThread> undecided = new ArrayDeque<>();

  /** The threads whose names change often. */
  private final List<LiveThread> watched = new ArrayList<>();

  // Threads that have just exited. Another source may deliver their samples after the exit event.
  private IntObjectHashMap<LiveThread> exited = new IntObjectHashMap<>();
  private IntObjectHashMap<LiveThread> exitedEarlier = new IntObjectHashMap<>();
  private long exitedSince = System.nanoTime();

  private ThreadNumbers numbers = new ThreadNumbers();
  private boolean isToldOfRenamings;
  private boolean isToldOfExits;
  private long nextSweepNanos = System.nanoTime() + SWEEP_NANOS;
  private long slice;
  private long polls;
  private int nextWatched;
  private int serial;
  private int sweepAt = MIN_THREADS_BETWEEN_SWEEPS;

  /** Hands over the threads that were sampled since the last cut. */
  Slice cut() {
    while (!undecided.isEmpty()) {
      decide(undecided.remove());
    }
    Slice full = new Slice(numbers.threads(), numberOfSlot.clone());
    numbers = new ThreadNumbers();
    numberOfSlot.release();
    slotsWithoutId.clear();
    slice++;
    return full;
  }

  /** Call after each drain. Returns whether names change so often that the next is due at once. */
  boolean poll() {
    long now = System.nanoTime();
    for (int left = undecided.size(); left > 0; left--) {
      KeptThread kept = undecided.remove();
      if (kept.poll < polls && !waitsForReadings(kept, now)) {
        decide(kept);
      } else {
        undecided.add(kept);
      }
    }
    polls++;
    if (now - nextSweepNanos >= 0 && !isToldOfExits) {
      sweep();
      nextSweepNanos = now + Math.max(SWEEP_NANOS, SWEEP_PAUSE_FACTOR * (System.nanoTime() - now));
    }
    if (now - exitedSince > EXITED_NANOS) {
      exitedSince = now;
      IntObjectHashMap<LiveThread> emptied = exitedEarlier;
      emptied.clear();
      exitedEarlier = exited;
      exited = emptied;
    }
    for (int left = Math.min(watched.size(), READ_PER_POLL); left > 0; left--) {
      nextWatched = (nextWatched + 1) % watched.size();
      LiveThread thread = watched.get(nextWatched);
      if (thread.target != null && !thread.wasGone && thread.history.changesOften(now)) {
        thread.read(thread.target, isToldOfRenamings);
      } else {
        thread.isWatched = false;
        watched.remove(nextWatched);
      }
    }
    return !watched.isEmpty();
  }

  /** The thread of a sample that was taken at an earlier time. */
  KeptThread at(Target target, StackSnapshot snapshot) {
    LiveThread thread = sampled(target, snapshot.tid());
    long time = snapshot.timeNanos();
    if (thread.readNanos < time) {
      read(target, thread);
    }
    return at(thread, time);
  }

  /** A thread as it is named at this moment. */
  KeptThread now(Target target, int tid) {
    LiveThread thread = sampled(target, tid);
    String name = read(target, thread);
    return name == null ? at(thread, thread.readNanos) : thread.withName(name);
  }

  int slotOf(KeptThread kept) {
    if (kept.slice != slice) {
      kept.slice = slice;
      kept.slot = newSlot(kept.undecided == null ? numbers.numberOf(kept.thread) : UNDECIDED);
    }
    return kept.slot;
  }

  /** The slot of a placeholder thread, for the time of a process that was not sampled. */
  int slotOfUnknown(int pid, String program) {
    return slotWithoutId(new ProfiledThread(pid, ProfiledThread.NO_ID, "any thread").in(program));
  }

  int slotOfVirtual(Target target, Optional<String> name) {
    return slotWithoutId(
        ProfiledThread.virtual(target.files().pid(), name.orElse("")).in(target.program()));
  }

  /** Notes that perf is in use, and so each change of a kernel name arrives as an event. */
  void expectRenamings() {
    isToldOfRenamings = true;
  }

  /** Notes that some source reports each thread's exit. */
  public void expectExits() {
    isToldOfExits = true;
  }

  void started(int tid, int parentTid) {
    exited.remove(tid);
    exitedEarlier.remove(tid);
    LiveThread parent = live.get(parentTid);
    KernelNames.Span first = live(tid).history.kernel.latest();
    if (first.index == 0 && first.name == null) {
      first.isInherited = true;
      first.name = parent == null ? null : parent.history.kernel.latest().name;
    }
  }

  void renamed(int tid, String kernelName, long timeNanos) {
    live(tid).history.renamedInKernel(kernelName, timeNanos);
  }

  /** How many threads are remembered. */
  int size() {
    return live.size();
  }

  void exited(int tid) {
    LiveThread thread = live.remove(tid);
    if (thread != null) {
      thread.wasGone = true;
      exited.put(tid, thread);
    }
  }

  /** Forgets the thread completely, since its id now belongs to another thread. */
  void replaced(int tid) {
    exited(tid);
    exited.remove(tid);
    exitedEarlier.remove(tid);
  }

  private LiveThread sampled(Target target, int tid) {
    LiveThread thread = live(tid);
    if (thread.target == null) {
      thread.identity =
          new ProfiledThread(target.files().pid(), tid, "", serial++, target.program());
    }
    thread.target = target;
    return thread;
  }

  private @Nullable String read(Target target, LiveThread thread) {
    String name = thread.read(target, isToldOfRenamings);
    if (!thread.isWatched && thread.history.changesOften(thread.readNanos)) {
      thread.isWatched = true;
      watched.add(thread);
    }
    return name;
  }

  private KeptThread at(LiveThread thread, long timeNanos) {
    String name = thread.history.steadyNameAt(timeNanos);
    if (name != null) {
      return thread.withName(name);
    }
    boolean isNative = !thread.history.hasReadings();
    if (isNative
        && thread.withKernelName != null
        && thread.kernelSpan != null
        && thread.kernelSpan.contains(timeNanos)) {
      return thread.withKernelName;
    }
    KeptThread kept = new KeptThread(thread.identity);
    kept.undecided = thread.history.momentOf(timeNanos);
    kept.poll = polls;
    undecided.add(kept);
    thread.withKernelName = isNative ? kept : null;
    thread.kernelSpan = isNative ? thread.history.kernel.at(timeNanos) : null;
    return kept;
  }

  private boolean waitsForReadings(KeptThread kept, long now) {
    NameHistory.Moment moment = kept.undecided;
    return moment != null
        && moment.needsMoreReadings(now)
        && now - moment.timeNanos() < NAMING_NANOS
        && live.containsKey(kept.thread.tid());
  }

  private void decide(KeptThread kept) {
    if (kept.undecided != null) {
      kept.thread = kept.thread.named(kept.undecided.name());
      kept.undecided = null;
      if (kept.slice == slice) {
        numberOfSlot.set(kept.slot, numbers.numberOf(kept.thread));
      }
    }
  }

  private int slotWithoutId(ProfiledThread thread) {
    return slotsWithoutId.computeIfAbsent(numbers.numberOf(thread), this::newSlot);
  }

  private int newSlot(int number) {
    numberOfSlot.add(number);
    return numberOfSlot.size() - 1;
  }

  private LiveThread live(int tid) {
    LiveThread thread = live.get(tid);
    thread = thread == null ? exited.getOrDefault(tid, exitedEarlier.get(tid)) : thread;
    if (thread == null) {
      if (live.size() >= sweepAt) {
        sweep();
      }
      thread = new LiveThread(tid);
      live.put(tid, thread);
    }
    return thread;
  }

  /**
   * Drops threads that have exited, since an exit event can be lost, and a late sample can add a
   * thread again. A thread is kept for one more sweep, for the samples that are still to be walked.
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
