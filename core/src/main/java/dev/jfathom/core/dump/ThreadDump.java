package dev.jfathom.core.dump;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The threads of a process.
 *
 * @param time null for a core file
 * @param safepointBlockers the threads that a requested safepoint is waiting for
 * @param deadlocks in each, a thread waits for the next, and the last for the first
 * @param threads the crashed thread, safepoint blockers and deadlocked threads come first
 * @param notes whole sentences about how the dump was taken, and what it lacks
 */
public record ThreadDump(
    int pid,
    String program,
    String runtime,
    @Nullable Instant time,
    @Nullable Crash crash,
    Safepoint safepoint,
    List<DumpedThread> safepointBlockers,
    List<List<DumpedThread>> deadlocks,
    List<DumpedThread> threads,
    List<String> notes) {}
