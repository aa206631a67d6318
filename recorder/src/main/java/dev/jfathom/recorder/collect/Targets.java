package dev.jfathom.recorder.collect;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.walk.SuspendHook;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The processes of one recording: the target, and whatever it starts. */
final class Targets {
  private final boolean fullStack;
  private final Precision.Policy precisionPolicy;
  private final IntObjectHashMap<Target> byPid = new IntObjectHashMap<>();
  private final List<Target> live = new ArrayList<>();
  private final IntArrayList exiting = new IntArrayList();
  private final IntArrayList departed = new IntArrayList();
  private final Set<String> runtimes = new LinkedHashSet<>();
  private final Set<Finding> findings = new LinkedHashSet<>();
  private FrameTable frames;
  private int firstJvm;

  Targets(FrameTable frames, boolean fullStack, Precision.Policy precisionPolicy) {
    this.frames = frames;
    this.fullStack = fullStack;
    this.precisionPolicy = precisionPolicy;
  }

  /** Opens the process when it is first asked for. */
  Target get(int pid) {
    Target target = byPid.get(pid);
    if (target == null) {
      target = new Target(pid, frames, fullStack, precisionPolicy);
      synchronized (byPid) {
        byPid.put(pid, target);
      }
      live.add(target);
    }
    return target;
  }

  /** The one method that other threads may call, which is why changes to the map are locked. */
  @Nullable SuspendHook hookOf(int pid) {
    synchronized (byPid) {
      Target target = byPid.get(pid);
      return target == null ? null : target.hook();
    }
  }

  void useFrames(FrameTable fresh) {
    frames = fresh;
    live.forEach(target -> target.useFrames(fresh));
  }

  void codeMapped(int pid, Mapping code) {
    Target target = byPid.get(pid);
    if (target != null) {
      target.codeMapped(code);
    }
  }

  /** The process has ended, or runs another program now. */
  void drop(int pid) {
    Target target;
    synchronized (byPid) {
      target = byPid.remove(pid);
    }
    if (target != null) {
      live.remove(target);
      describe(target);
      // Its JVM may have been found before the news of the exec that started it.
      target.release();
    }
  }

  /** The process is dropped once it is gone and its last samples have been read. */
  void exiting(int pid) {
    departed.add(pid);
    if (byPid.containsKey(pid)) {
      exiting.add(pid);
    }
  }

  /** See {@link SampleCollector#takeDeparted}. */
  int[] takeDeparted() {
    int[] pids = departed.toArray();
    departed.clear();
    return pids;
  }

  void advanced() {
    for (int i = exiting.size() - 1; i >= 0; i--) {
      Target target = byPid.get(exiting.get(i));
      if (target == null || target.wasGoneBefore()) {
        drop(exiting.removeAt(i));
      }
    }
    for (int i = 0; i < live.size(); i++) {
      live.get(i).advanced();
    }
  }

  /** See {@link Target#poll()}. */
  boolean poll() {
    boolean urgent = false;
    for (int i = 0; i < live.size(); i++) {
      urgent |= live.get(i).poll();
    }
    return urgent;
  }

  String runtime() {
    live.forEach(this::describe);
    return runtimes.isEmpty() ? RecordingInfo.NO_JVM : String.join(", ", runtimes);
  }

  boolean sawJvm() {
    live.forEach(this::describe);
    return !runtimes.isEmpty();
  }

  List<Finding> findings() {
    live.forEach(this::describe);
    return List.copyOf(findings);
  }

  /** Also lets go of the unwinders' caches, whose memory the writing of the profile may need. */
  void release() {
    live.forEach(Target::release);
    live.clear();
    synchronized (byPid) {
      byPid.clear();
    }
  }

  private void describe(Target target) {
    Target.Jvm jvm = target.jvm();
    if (jvm != null) {
      runtimes.add(jvm.description());
      firstJvm = firstJvm == 0 ? target.files().pid() : firstJvm;
      if (firstJvm != target.files().pid()) {
        findings.add(Finding.of(new Detail.SeveralJvms()));
      }
      jvm.precision().caveat().map(Finding::text).ifPresent(findings::add);
    }
    target
        .refusal()
        .ifPresent(e ->
            findings.add(Finding.of(new Detail.JavaFramesMissing(String.valueOf(e.getMessage())))));
  }
}
