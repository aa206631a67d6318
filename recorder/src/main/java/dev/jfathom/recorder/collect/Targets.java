package dev.jfathom.recorder.collect;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.runtime.Runtimes;
import dev.jfathom.elf.symbols.Binaries;
import dev.jfathom.recorder.source.SuspendHooks;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The processes of one recording: the target, and whatever it starts. */
public final class Targets {
  /**
   * What is the same for every process of a recording.
   *
   * @param hooks gets the hook of each process that has one
   * @param binaries lets processes that map one file share its indexes
   */
  record Settings(
      boolean fullStack, Precision.Policy precision, SuspendHooks hooks, Binaries binaries) {
    Settings(boolean fullStack, Precision.Policy precision) {
      this(fullStack, precision, new SuspendHooks(), new Binaries());
    }

    boolean isLaunched() {
      return precision == Precision.Policy.FOR_GOOD;
    }
  }

  /** How long a process is remembered after its exit, so that its last samples can be walked. */
  private static final long LINGER_NANOS = 200_000_000;

  /**
   * How often the processes are checked for having been reaped, since an exit can go unreported, as
   * an orphan's does.
   */
  private static final long SEARCH_NANOS = 1_000_000_000;

  private static final long STILL_THERE = 0;

  private final Settings settings;
  private final IntObjectHashMap<Target> byPid = new IntObjectHashMap<>();
  private final List<Target> live = new ArrayList<>();

  /** The processes whose first thread has exited, each with the time when it was found gone. */
  private final IntLongHashMap exiting = new IntLongHashMap();

  private final IntArrayList departed = new IntArrayList();
  private final Set<String> runtimes = new LinkedHashSet<>();
  private final Set<Finding> findings = new LinkedHashSet<>();
  private FrameTable frames;
  private long nextSearchNanos = System.nanoTime();
  private int firstWithRuntime;

  Targets(FrameTable frames, Settings settings) {
    this.frames = frames;
    this.settings = settings;
  }

  /** Opens the process when it is first asked for. */
  public Target get(int pid) {
    Target target = byPid.get(pid);
    if (target == null) {
      target = new Target(pid, frames, settings);
      byPid.put(pid, target);
      live.add(target);
    }
    return target;
  }

  /** The processes that have been opened, and not dropped since. */
  public List<Target> live() {
    return live;
  }

  /**
   * Notes that all processes have run. Snapshots that are walked before the next call must have
   * been taken before this one.
   */
  public void advanced() {
    for (int i = 0; i < live.size(); i++) {
      live.get(i).advanced();
    }
  }

  /**
   * The processes whose exit was reported since the last call. Perf also reports one when a process
   * execs a program that we may not sample.
   */
  public int[] takeDeparted() {
    int[] pids = departed.toArray();
    departed.clear();
    return pids;
  }

  /** The descriptions of all runtimes that were seen. */
  public String runtime() {
    return sawRuntime() ? String.join(", ", runtimes) : RecordingInfo.NO_RUNTIME;
  }

  public boolean sawRuntime() {
    live.forEach(this::describe);
    return !runtimes.isEmpty();
  }

  public List<Finding> findings() {
    live.forEach(this::describe);
    return List.copyOf(findings);
  }

  void useFrames(FrameTable fresh) {
    frames = fresh;
    live.forEach(target -> target.useFrames(fresh));
  }

  void codeMapped(int pid, Mapping code) {
    Target target = Runtimes.withLibrary(code.fileName()) == null ? byPid.get(pid) : get(pid);
    if (target != null) {
      target.codeMapped(code);
    }
  }

  /** The process has ended, or runs another program now. */
  void drop(int pid) {
    exiting.remove(pid);
    Target target = byPid.remove(pid);
    if (target != null) {
      live.remove(target);
      describe(target);
      // Release it even after an exec: the runtime that we opened may already be the new program's.
      target.release();
    }
  }

  /** The process is dropped once it is gone and its last samples have been walked. */
  void exiting(int pid) {
    departed.add(pid);
    if (byPid.containsKey(pid)) {
      exiting.put(pid, STILL_THERE);
    }
  }

  /**
   * Drops the processes that have ended and calls {@link Target#poll()} on the others. Returns
   * whether samples should be walked without delay.
   */
  boolean poll() {
    if (System.nanoTime() - nextSearchNanos >= 0) {
      nextSearchNanos = System.nanoTime() + SEARCH_NANOS;
      live.stream()
          .filter(Target::isReaped)
          .forEach(target -> exiting.putIfAbsent(target.files().pid(), STILL_THERE));
    }
    if (!exiting.isEmpty()) {
      dropExited();
    }
    boolean urgent = false;
    for (int i = 0; i < live.size(); i++) {
      urgent |= live.get(i).poll();
    }
    return urgent;
  }

  /**
   * Releases every target. It also frees the unwinders' caches, whose memory the writing of the
   * profile may need.
   */
  void release() {
    live.forEach(Target::release);
    live.clear();
    byPid.clear();
  }

  private void dropExited() {
    long now = System.nanoTime();
    for (int pid : exiting.keys().toArray()) {
      if (exiting.get(pid) == STILL_THERE) {
        exiting.put(pid, byPid.get(pid).isGone() ? now : STILL_THERE);
      } else if (now - exiting.get(pid) > LINGER_NANOS) {
        drop(pid);
      }
    }
  }

  private void describe(Target target) {
    OpenRuntime runtime = target.runtime();
    if (runtime != null) {
      runtimes.add(runtime.description());
      firstWithRuntime = firstWithRuntime == 0 ? target.files().pid() : firstWithRuntime;
      if (firstWithRuntime != target.files().pid()) {
        findings.add(Finding.of(new Detail.SeveralJvms()));
      }
      runtime.caveats().forEach(caveat -> findings.add(Finding.text(caveat)));
      runtime
          .precision()
          .failed()
          .map(flag -> Finding.text(flag.name() + " could not be switched on."))
          .ifPresent(findings::add);
    }
    target
        .refusal()
        .map(
            reason -> Finding.of(new Detail.JavaFramesMissing(String.valueOf(reason.getMessage()))))
        .ifPresent(findings::add);
  }
}
