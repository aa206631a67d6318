package dev.jfathom.recorder.source;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.walk.SuspendHook;
import org.jspecify.annotations.Nullable;

/** The {@link SuspendHook} of each process that has one. Any thread may use it. */
public final class SuspendHooks {
  private final IntObjectHashMap<SuspendHook> byPid = new IntObjectHashMap<>();

  public synchronized void put(int pid, SuspendHook hook) {
    byPid.put(pid, hook);
  }

  public synchronized void remove(int pid) {
    byPid.remove(pid);
  }

  public synchronized @Nullable SuspendHook of(int pid) {
    return byPid.get(pid);
  }
}
