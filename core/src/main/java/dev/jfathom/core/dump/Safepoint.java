package dev.jfathom.core.dump;

/** Whether a JVM is keeping its threads from running Java code. */
public enum Safepoint {
  NONE,
  /** It is waiting for the last threads to stop, and the others wait with it. */
  REQUESTED,
  /** All have stopped, for anything but a collection. */
  REACHED,
  COLLECTING,
  /** Its library has no symbol table, or the process has no JVM. */
  UNKNOWN
}
