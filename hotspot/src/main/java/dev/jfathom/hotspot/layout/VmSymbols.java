package dev.jfathom.hotspot.layout;

import java.util.OptionalLong;

/** The run-time addresses of the VM library's symbols, by their mangled names. */
@FunctionalInterface
public interface VmSymbols {
  OptionalLong addressOf(String name);
}
