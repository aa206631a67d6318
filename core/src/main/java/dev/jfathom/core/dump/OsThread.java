package dev.jfathom.core.dump;

/**
 * A thread as the kernel knows it.
 *
 * @param innerId its id in its own pid namespace, which is the one that the process has stored
 * @param kernelName at most 15 bytes; empty where it is not kept, as in a core file
 */
public record OsThread(int tid, int innerId, String kernelName) {}
