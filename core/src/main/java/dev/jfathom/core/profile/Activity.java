package dev.jfathom.core.profile;

/** Whether a sample was taken in the program's own work or in that of its runtime. */
public enum Activity {
  /** Everything else, with the barriers and allocations in the program's own threads. */
  APPLICATION,
  GARBAGE_COLLECTION,
  COMPILATION
}
