package dev.jfathom.core.dump;

/** Whether a JVM is at a safepoint, which keeps its threads from running Java code. */
public enum Safepoint {
  NONE,
  /** It is waiting for the last threads to stop, and the others wait with it. */
  REQUESTED,
  /** All threads have stopped, for an operation other than garbage collection. */
  REACHED,
  COLLECTING,
  /** The state cannot be read: the JVM's library has no symbol table, or the process has no JVM. */
  UNKNOWN
}
