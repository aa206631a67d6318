package dev.jfathom.coreclr.code;

import org.jspecify.annotations.Nullable;

/** Reads, when it is asked for, the table that leads from a method's code back to its IL. */
@FunctionalInterface
public interface IlOffsets {
  /** Null if the method has none, or it is in a format that is not known. */
  @Nullable DebugInfo read();
}
