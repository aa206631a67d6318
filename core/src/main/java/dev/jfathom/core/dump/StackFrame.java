package dev.jfathom.core.dump;

import dev.jfathom.core.frame.Frame;
import java.util.List;

/**
 * A frame of one stack. An inlined one has the pc and sp of the next frame that is not inlined.
 *
 * @param pc a return address, except in a frame that was interrupted; 0 for a marker
 * @param sp 0 for a marker, and for a virtual thread's frame that lies in the heap
 * @param monitors those that the frame has entered or is entering, the newest first
 */
public record StackFrame(
    Frame frame, long pc, long sp, boolean isNativeMethod, List<LockObject> monitors) {
  public StackFrame {
    monitors = List.copyOf(monitors);
  }

  public StackFrame withMonitors(List<LockObject> others) {
    return new StackFrame(frame, pc, sp, isNativeMethod, others);
  }
}
