package dev.jfathom.hotspot.heap;

/** The first word of an object, whose lowest two bits say what the others mean (markWord.hpp). */
public final class MarkWord {
  static final long TAG_MASK = 3;
  private static final long THIN_LOCK = 0;
  private static final long UNLOCKED = 1;
  private static final long MONITOR = 2;
  static final long FORWARDED = 3;

  private MarkWord() {}

  /** Locked with no monitor. Up to 22 the word is then an address in the owner's stack. */
  public static boolean isThinLocked(long mark) {
    return (mark & TAG_MASK) == THIN_LOCK;
  }

  public static boolean hasMonitor(long mark) {
    return (mark & TAG_MASK) == MONITOR;
  }

  /** The address of the monitor, for an object that has one in a VM with no monitor table. */
  public static long monitor(long mark) {
    return mark & ~TAG_MASK;
  }

  static boolean isUnlocked(long mark) {
    return (mark & TAG_MASK) == UNLOCKED;
  }

  static long forwardee(long mark) {
    return (mark & TAG_MASK) == FORWARDED ? mark & ~TAG_MASK : 0;
  }
}
