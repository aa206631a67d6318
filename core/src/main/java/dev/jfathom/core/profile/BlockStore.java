package dev.jfathom.core.profile;

/** Keeps blocks of bytes, usually outside the heap. */
public interface BlockStore {
  /** Takes ownership of a block, and returns the number by which to get it. */
  int add(byte[] block);

  /** The bytes of a block, which the caller must not change. */
  byte[] get(int number);
}
