package dev.jfathom.recorder.target;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.profile.Activity;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.hotspot.thread.VmWork;
import java.util.List;

/** Tells a runtime's own work from the program's, for callers that know no runtime. */
public final class Activities {
  private Activities() {}

  /** Of one sample, whose stack has its innermost frame first. */
  public static Activity of(ProfiledThread thread, List<Frame> stack) {
    return VmWork.of(thread.name(), stack);
  }
}
