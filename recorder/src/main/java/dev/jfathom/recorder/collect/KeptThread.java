package dev.jfathom.recorder.collect;

import dev.jfathom.core.profile.ProfiledThread;
import org.jspecify.annotations.Nullable;

/**
 * A thread under the name that it had at some moment. It can be used in any slice, also after the
 * thread has exited.
 */
public final class KeptThread {
  /** Its name is not valid until {@link #undecided} is null. */
  ProfiledThread thread;

  NameHistory.@Nullable Moment undecided;

  /** The value of the {@link ThreadTable}'s poll counter when this was created. */
  long poll;

  /** The last slice that used this thread. The next field is the thread's slot in that slice. */
  long slice = -1;

  int slot;

  public KeptThread(ProfiledThread thread) {
    this.thread = thread;
  }
}
