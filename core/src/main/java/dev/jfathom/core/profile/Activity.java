package dev.jfathom.core.profile;

/** Whose work a sample caught: the program's, or that of its runtime. */
public enum Activity {
  /** Everything else, with the barriers and allocations in the program's own threads. */
  APPLICATION,
  GARBAGE_COLLECTION,
  COMPILATION
}
