package dev.jfathom.core.runtime;

import java.util.OptionalLong;

/** The symbols of one loaded library. */
@FunctionalInterface
public interface LibrarySymbols {
  /** The run-time address of a function or variable. A name that is not exported is slow. */
  OptionalLong addressOf(String mangledName);
}
