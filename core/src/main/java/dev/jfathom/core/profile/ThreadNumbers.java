package dev.jfathom.core.profile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Numbers the threads of one profile. A thread has a number for each name that it has had. */
public final class ThreadNumbers {
  /** Replaces the new names of threads once the memory for names is used up. */
  public static final String TOO_MANY_NAMES = "[too many names]";

  /** The memory for names, which is room for about 100,000 of ordinary length. */
  private static final long MAX_BYTES = 32 << 20;

  private static final int BYTES_PER_NAME = 256;

  private final List<ProfiledThread> threads = new ArrayList<>();
  private final Map<ProfiledThread, Integer> numbers = new HashMap<>();
  private final Set<ProfiledThread> identities = new HashSet<>();
  private long bytesLeft = MAX_BYTES;

  /** Removes the limit on memory for the names of renamed threads. */
  void keepAllNames() {
    bytesLeft = Long.MAX_VALUE;
  }

  public int numberOf(ProfiledThread thread) {
    Integer known = numbers.get(thread);
    if (known != null) {
      return known;
    }
    if (identities.contains(thread.named("")) && !thread.name().equals(TOO_MANY_NAMES)) {
      if (bytesLeft <= 0) {
        return numberOf(thread.named(TOO_MANY_NAMES));
      }
      bytesLeft -= BYTES_PER_NAME + (long) Character.BYTES * thread.name().length();
    }
    return add(thread);
  }

  /** Gives the thread the next number, even if it has one. */
  int add(ProfiledThread thread) {
    identities.add(thread.named(""));
    numbers.putIfAbsent(thread, threads.size());
    threads.add(thread);
    return threads.size() - 1;
  }

  /** In the order of their numbers. */
  public List<ProfiledThread> threads() {
    return List.copyOf(threads);
  }
}
