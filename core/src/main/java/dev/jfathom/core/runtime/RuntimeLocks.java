package dev.jfathom.core.runtime;

import dev.jfathom.core.dump.LockObject;
import dev.jfathom.core.dump.LockWait;
import dev.jfathom.core.walk.Positions;
import dev.jfathom.core.walk.StackSnapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The locks of a runtime's threads. See {@link RuntimeThreads} for the observed thread. */
public interface RuntimeLocks {
  RuntimeLocks NONE = new RuntimeLocks() {};

  /** Whatever the observed thread waits for, with the owner; null if it is no lock. */
  default @Nullable LockWait lockWait(StackSnapshot stack) {
    return null;
  }

  /** The observed thread's wait for a lock that another holds; null if it has none. */
  default @Nullable LockWait contention() {
    return null;
  }

  /** The monitor on which the observed thread waits for a notification; 0 if there is none. */
  default long awaitedMonitor() {
    return 0;
  }

  default boolean isOwned(long monitor) {
    return false;
  }

  /**
   * The monitors that a thread has entered in one physical frame of the last walk.
   *
   * @param first the innermost of the frames that are inlined into the frame {@code host}
   * @return a list for each frame in [first, host], or no list at all
   */
  default List<List<LockObject>> monitorsOf(
      long thread, StackSnapshot snapshot, Positions positions, int first, int host) {
    return List.of();
  }
}
