package dev.jfathom.core.dump;

/**
 * The signal that ended a process.
 *
 * @param tid of the thread that took it
 * @param description such as {@code SIGSEGV at address 0x0}
 */
public record Crash(int tid, String description) {}
