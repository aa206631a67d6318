package dev.jfathom.hotspot.thread;

import org.jspecify.annotations.Nullable;

/**
 * One thread's name as it was last read, with the bytes of the target that it was made from. While
 * those are unchanged, so is the name.
 */
final class ThreadName {
  /**
   * The number of memory ranges that a cached name depends on: the GC root of the Thread object,
   * its eetop and name fields, the String's value field, and the characters.
   */
  static final int RANGES = 5;

  final long[] addresses = new long[RANGES];
  byte[] bytes = new byte[0];
  int characterBytes;
  @Nullable String text;
}
