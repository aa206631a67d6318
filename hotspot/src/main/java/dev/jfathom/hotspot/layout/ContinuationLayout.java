package dev.jfathom.hotspot.layout;

import dev.jfathom.core.SetupException;
import java.util.Optional;

/**
 * What is needed to find a thread's stack chunks without a search.
 *
 * @param knownClassesAddress the VM's array of the classes that it loads at its start
 * @param classState the offset of a byte that is at least {@code beingInitialized} once a class is
 *     used
 */
public record ContinuationLayout(
    Field stackBase,
    Field stackSize,
    long knownClassesAddress,
    int classState,
    long beingInitialized) {
  private static final String FIRST_KNOWN_CLASS =
      "vmClasses::_klasses[static_cast<int>(vmClassID::Object_klass_knum)]";

  /** Empty if a name is missing. */
  static Optional<ContinuationLayout> find(VmStructs structs) {
    try {
      return Optional.of(
          new ContinuationLayout(
              structs.field("JavaThread::_stack_base", "Thread::_stack_base"),
              structs.field("JavaThread::_stack_size", "Thread::_stack_size"),
              structs.address(FIRST_KNOWN_CLASS),
              structs.offset("InstanceKlass::_init_state"),
              structs.constant("InstanceKlass::being_initialized", 0)));
    } catch (SetupException missingName) {
      return Optional.empty();
    }
  }
}
