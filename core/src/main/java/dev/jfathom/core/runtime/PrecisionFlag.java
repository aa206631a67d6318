package dev.jfathom.core.runtime;

/**
 * A flag of one byte, which gives exact inlined frames to the code that is compiled while it is 1.
 *
 * @param address 0 if the flag cannot be found
 */
public record PrecisionFlag(String name, long address) {}
