package dev.jfathom.recorder.perf;

import dev.jfathom.core.arch.Architectures;
import dev.jfathom.core.arch.aarch64.Aarch64;
import dev.jfathom.core.walk.SaveScript;
import dev.jfathom.linux.bpf.BpfException;
import dev.jfathom.linux.bpf.ScanProgram;
import dev.jfathom.linux.bpf.StackCopier;
import dev.jfathom.linux.bpf.ThreadScan;
import dev.jfathom.linux.proc.Host;
import dev.jfathom.linux.proc.KernelRelease;
import dev.jfathom.process.find.Rights;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The BPF programs of one recording: a {@link StackCopier} for each source, and the thread scan.
 */
public final class Copiers implements AutoCloseable {
  /**
   * The smallest ring buffer. It has room for the stack that a Java thread may use by default, 1 or
   * 2 MiB.
   */
  private static final int LEAST_RING = 4 << 20;

  /** A ring starts no larger than this, and grows further only for deep stacks. */
  private static final int LARGEST_FIRST_RING = 32 << 20;

  /**
   * A ring should last this long with every CPU sampled, since a busy host or our own garbage
   * collector can keep its reader waiting.
   */
  private static final long STALL_NANOS = 200_000_000;

  private static final int USUAL_STACK = 12 << 10;

  private final List<StackCopier> copiers = new ArrayList<>();
  private @Nullable ScanProgram scanProgram;
  private boolean mayScan = true;
  private boolean isUsed;
  private Optional<String> obstacle = Optional.empty();

  private Copiers(boolean isUsed) {
    this.isUsed = isUsed;
  }

  /** Leaves all copying to perf. */
  public static Copiers none() {
    return new Copiers(false);
  }

  /** Uses BPF unless the first attempt fails. */
  public static Copiers ifAllowed() {
    return new Copiers(true);
  }

  /** Why BPF cannot be used here, with the fix; empty if it can. */
  public static Optional<String> tryOnce() {
    try (Copiers trial = ifAllowed()) {
      trial.open(LEAST_RING);
      return trial.obstacle;
    }
  }

  /** Opens a copier for the samples of CPU time. Null if perf is to copy the stacks. */
  public @Nullable StackCopier forPeriod(long periodNanos) {
    long wanted = Host.cpus().length * STALL_NANOS / periodNanos * USUAL_STACK;
    return open(Integer.highestOneBit(Math.clamp(wanted, LEAST_RING, LARGEST_FIRST_RING)));
  }

  /** Opens a copier for a counter's samples. Null if perf is to copy the stacks. */
  public @Nullable StackCopier forCounter() {
    return open(LEAST_RING);
  }

  /** Opens a copier for the hits of breakpoints. Null if perf is to copy the stacks. */
  public @Nullable StackCopier forBreakpoints() {
    boolean wouldHang =
        Architectures.host().equals(Aarch64.INSTANCE)
            && !KernelRelease.running().stepsOverBpfBreakpointsOnArm();
    return wouldHang ? null : open(LEAST_RING);
  }

  /**
   * Opens a scan of a process's threads, which the caller closes. Null unless BPF is used and the
   * kernel can scan a single process.
   */
  public @Nullable ThreadScan openScan(int pid) {
    try {
      if (scanProgram == null && isUsed && mayScan) {
        mayScan = false;
        scanProgram = new ScanProgram();
      }
      return scanProgram == null ? null : scanProgram.of(pid);
    } catch (BpfException _) {
      return null;
    }
  }

  /** Enlarges the rings for the stacks that a process is running on, so that none is cut short. */
  public void makeRoomFor(int pid) {
    try (ThreadScan scan = openScan(pid)) {
      if (scan != null && scan.read()) {
        copiers.forEach(copier -> copier.makeRoomFor(scan.deepestStack()));
      }
    }
  }

  public boolean areUsed() {
    return !copiers.isEmpty();
  }

  /** Why the kernel has refused a copier, with the fix. */
  public Optional<String> obstacle() {
    return obstacle;
  }

  /** Gives all copiers the script of a process. */
  public void addScript(long firstStack, SaveScript script) throws BpfException {
    for (StackCopier copier : copiers) {
      copier.addScript(firstStack, script);
    }
  }

  public void removeScript(long firstStack) {
    copiers.forEach(copier -> copier.removeScript(firstStack));
  }

  /** Closes the copiers so far, whose rings must not be read any more, and opens no others. */
  @Override
  public void close() {
    isUsed = false;
    if (scanProgram != null) {
      scanProgram.close();
      scanProgram = null;
    }
    while (!copiers.isEmpty()) {
      copiers.removeLast().close();
    }
  }

  private @Nullable StackCopier open(int ringSize) {
    if (isUsed && copiers.isEmpty()) {
      obstacle = Rights.current().obstacleToBpf();
      isUsed = obstacle.isEmpty();
    }
    if (!isUsed) {
      return null;
    }
    try {
      copiers.add(new StackCopier(ringSize));
      return copiers.getLast();
    } catch (BpfException refusal) {
      isUsed = false;
      obstacle = Optional.of(Rights.current().explain(refusal));
      return null;
    }
  }
}
