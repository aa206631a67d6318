package dev.jfathom.core.profile;

/** A thread that has samples. The name is text from the target, and may hold any character. */
public record ProfiledThread(int pid, int tid, String name) {}
