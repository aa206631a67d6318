package dev.jfathom.recorder.suspend;

import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.recorder.collect.WalkedSample;
import java.util.stream.IntStream;

/** Whether a thread's stack can be seen whole only by suspending the thread. */
enum Need {
  NONE,
  /** Its stack is deeper than perf's copy, or has frames in the heap. */
  THREAD,
  /** A native method's own frame is larger than perf's copy; see {@link ThreadPools}. */
  POOL;

  private static final String JNI_PREFIX = "Java_";

  /** A stack this long may not fit in a perf record, beside the registers and kernel frames. */
  private static final int BEYOND_PERF = EventSource.RECORD_SIZE - 2048;

  private static final int SHORT_COPY = 48 << 10;

  /** {@code mayBeStarting} is true in the first seconds of a launched command. */
  static Need of(WalkedSample walked, boolean mayBeStarting) {
    Sample sample = walked.sample();
    WalkedStack walk = walked.walk();
    Need need = NONE;
    if (walk.stopReason() == StopReason.COPY_EXHAUSTED) {
      boolean endsInNativeMethod =
          walk.depth() > 0
              && walked.frame(walk.depth() - 1).routine().name().startsWith(JNI_PREFIX);
      need = endsInNativeMethod ? POOL : mayBeStarting && isStartingRuntime(walked) ? NONE : THREAD;
    }
    if (need == NONE
        && (walk.onVirtualThread()
            || (sample.isFromSuspension() && sample.snapshot().stackLength() > BEYOND_PERF))) {
      need = THREAD;
    }
    return need == NONE || walked.target().isReaped() ? NONE : need;
  }

  /**
   * Whether this looks like a runtime's startup. Perf's copy ends at a page that was never touched,
   * and a JVM starts in a frame that has such pages. A suspension would come too late to help, and
   * the main thread would lose its kernel frames.
   */
  private static boolean isStartingRuntime(WalkedSample walked) {
    return walked.sample().snapshot().stackLength() < SHORT_COPY
        && IntStream.range(0, walked.walk().depth()).noneMatch(i -> walked.frame(i).isManaged());
  }
}
