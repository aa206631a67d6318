package dev.jfathom.hotspot.thread;

import org.jspecify.annotations.Nullable;

/**
 * One thread's name as it was last read, with the bytes of the target that it was made from. While
 * those are unchanged, so is the name.
 */
final class ThreadName {
  /** The root of the Thread, its eetop and name, the String's value, and the characters. */
  static final int RANGES = 5;

  final long[] addresses = new long[RANGES];
  byte[] bytes = new byte[0];
  int characterBytes;
  @Nullable String text;
}
