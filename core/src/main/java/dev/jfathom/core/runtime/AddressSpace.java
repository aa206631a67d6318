package dev.jfathom.core.runtime;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.memory.Memory;
import java.util.function.LongSupplier;

/**
 * A process, core file or fixture in which a runtime is looked for.
 *
 * @param memory not cached
 * @param library the symbols of the runtime's main library
 * @param clock the one by which snapshots are timed
 */
public record AddressSpace(
    Architecture architecture,
    Memory memory,
    LibrarySymbols library,
    ProcessFileView files,
    LongSupplier clock) {}
