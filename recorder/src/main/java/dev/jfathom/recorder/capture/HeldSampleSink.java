package dev.jfathom.recorder.capture;

import com.carrotsearch.hppc.procedures.IntIntProcedure;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.SuspendHook;
import org.jspecify.annotations.Nullable;

/** A sink that also takes the snapshots of held threads, and knows which threads need holding. */
public interface HeldSampleSink extends SampleSink {
  /**
   * The snapshot is reused after the call.
   *
   * @param count how many samples it stands for; with 0 it is only walked
   */
  void heldSample(StackSnapshot snapshot, int count, boolean inSystemCall);

  /** Whether the latest sample, of either kind, had frames that only a hold can reach. */
  boolean lastNeededHolding();

  /** Whether that was because a native method's own frame is larger than the copy. */
  default boolean lastEndedInLargeFrame() {
    return false;
  }

  /** Null while the process has no runtime that needs one. Any thread may ask. */
  @Nullable SuspendHook hookOf(int pid);

  /** Gives the pid and id of each thread that it remembers until {@link #threadExited}. */
  default void forEachSampledThread(IntIntProcedure action) {}
}
