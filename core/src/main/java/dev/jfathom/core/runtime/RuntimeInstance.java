package dev.jfathom.core.runtime;

import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.walk.FrameUnwinder;
import dev.jfathom.core.walk.SaveScript;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.SuspendHook;
import java.util.List;
import java.util.Optional;

/**
 * One runtime in one process. Only the description and the unwinder are required: they give CPU
 * profiles and dumps. One thread at a time uses it.
 */
public interface RuntimeInstance {
  /** The name and version, such as {@code HotSpot 21.0.10+7}. */
  String description();

  /** The version as the runtime's users write it, such as {@code 21.0.10}. */
  default String version() {
    return description();
  }

  /**
   * Makes the unwinder of the runtime's generated code. It replaces any earlier one.
   *
   * @param endAtManagedRoot whether a walk ends at the thread's first managed frame
   */
  FrameUnwinder newUnwinder(FrameTable frames, boolean endAtManagedRoot);

  /** Whole sentences on what cannot be read of this runtime, and what to do about it. */
  default List<String> caveats() {
    return List.of();
  }

  /** For a runtime that frees code, and reuses its addresses. */
  default CodeReuse codeReuse() {
    return CodeReuse.NEVER;
  }

  /** Addresses in code of many kinds. Walks from them load the unwinder's classes ahead of use. */
  default long[] warmUpPcs() {
    return new long[0];
  }

  /** For a runtime whose threads have longer names than the kernel keeps. */
  default Optional<ThreadNames> newThreadNames() {
    return Optional.empty();
  }

  /**
   * For a runtime that keeps frames outside the stack.
   *
   * @param memory for the hook's use alone, since it runs on another thread
   */
  default Optional<SuspendHook> newSuspendHook(Memory memory) {
    return Optional.empty();
  }

  /**
   * For a runtime that keeps frames outside the stack: does the work of the {@code SuspendHook} in
   * the kernel, where BPF is used.
   */
  default Optional<SaveScript> newSaveScript() {
    return Optional.empty();
  }

  /** The name of the virtual thread in a snapshot that was taken with the hook or the script. */
  default Optional<String> virtualThreadName(StackSnapshot snapshot) {
    return Optional.empty();
  }

  /**
   * The states and locks of threads, for dumps and for the events wall and lock.
   *
   * @throws SetupException if the runtime lacks something that is needed
   */
  default Optional<RuntimeThreads> newThreads() {
    return Optional.empty();
  }

  /**
   * The counts of allocated bytes.
   *
   * @param memory for the result's use alone, which may be on another thread
   */
  default Optional<RuntimeAllocations> newAllocations(Memory memory) {
    return Optional.empty();
  }

  /** The switch that makes the compilers record where inlined code lies; empty if it is on. */
  default Optional<PrecisionFlag> unsetPrecisionFlag() {
    return Optional.empty();
  }
}
