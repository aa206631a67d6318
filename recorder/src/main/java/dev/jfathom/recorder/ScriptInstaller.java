package dev.jfathom.recorder;

import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.walk.SaveScript;
import dev.jfathom.linux.bpf.BpfException;
import dev.jfathom.linux.proc.Stat;
import dev.jfathom.recorder.collect.OpenRuntime;
import dev.jfathom.recorder.collect.Target;
import dev.jfathom.recorder.collect.Targets;
import dev.jfathom.recorder.perf.Copiers;
import dev.jfathom.recorder.source.Backlog;
import dev.jfathom.recorder.source.Source;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Has the kernel run each runtime's {@link SaveScript}, from when the script is ready until the
 * process ends.
 */
final class ScriptInstaller implements Source {
  /**
   * Loading a script takes tens of milliseconds. Unless it is needed at once, it waits this long
   * after the runtime was opened, so that it delays neither the start nor the first walks.
   */
  private static final long DELAY_NANOS = 500_000_000;

  private final Targets targets;
  private final Copiers copiers;

  /** The address by which the kernel finds the script of each process; 0 if it has none. */
  private final Map<Target, Long> installed = new HashMap<>();

  private final Set<Finding> findings = new LinkedHashSet<>();

  ScriptInstaller(Targets targets, Copiers copiers) {
    this.targets = targets;
    this.copiers = copiers;
  }

  @Override
  public void prepare(int pid) {
    update();
  }

  @Override
  public Backlog backlog() {
    return Backlog.NOTHING;
  }

  @Override
  public void afterDrain(int[] descendants) {
    update();
  }

  @Override
  public List<Finding> findings() {
    return List.copyOf(findings);
  }

  @Override
  public void close() {}

  private void update() {
    List<Target> live = targets.live();
    int known = 0;
    for (int i = 0; i < live.size(); i++) {
      Target target = live.get(i);
      known += installed.containsKey(target) || install(target) ? 1 : 0;
    }
    if (known < installed.size()) {
      removeEnded(live);
    }
  }

  /**
   * Installs the target's script, if it has one. Returns false if it is too early to decide that.
   */
  private boolean install(Target target) {
    OpenRuntime runtime = target.runtime();
    SaveScript script = runtime == null ? null : runtime.saveScript();
    if (runtime == null || (script != null && !isDue(script, runtime))) {
      return false;
    }
    long firstStack = script == null ? 0 : target.files().stat().map(Stat::firstStack).orElse(0L);
    installed.put(target, firstStack);
    if (script != null && firstStack != 0) {
      try {
        copiers.addScript(firstStack, script);
      } catch (BpfException refusal) {
        findings.add(
            Finding.of(new Detail.HeapFramesNotCopied(String.valueOf(refusal.getMessage()))));
      }
    }
    return true;
  }

  private static boolean isDue(SaveScript script, OpenRuntime runtime) {
    return script.isReady() && (runtime.ageNanos() > DELAY_NANOS || script.isNeeded());
  }

  /**
   * Removes the scripts of ended processes, unless a live target shares one: a forked child has its
   * parent's address until it execs.
   */
  private void removeEnded(List<Target> live) {
    for (Target target : List.copyOf(installed.keySet())) {
      if (!live.contains(target)) {
        long firstStack = Objects.requireNonNull(installed.remove(target));
        if (firstStack != 0 && !installed.containsValue(firstStack)) {
          copiers.removeScript(firstStack);
        }
      }
    }
  }
}
