package dev.jfathom.hotspot.layout;

import dev.jfathom.core.memory.MemoryReader;

/** The state of a class's initialisation, and the way to its Class object (instanceKlass.hpp). */
public final class InitializationLayout {
  private static final int FIRST_WITH_VM_MONITOR = 19;
  private static final int LAST_WITH_VM_MONITOR = 22;

  /**
   * Whether threads may wait for a class on one of the VM's internal monitors, which VMStructs does
   * not describe. In other releases, and in later updates of 21, they wait on an {@code int[]}.
   */
  public final boolean mayUseVmMonitor;

  /** The size of a JavaThread. */
  public final int threadSize;

  private final int mirror;
  private final boolean mirrorIsHandle;
  private final int state;
  private final long beingInitialized;
  private final Field initializer;

  InitializationLayout(VmStructs structs, int javaVersion) {
    mayUseVmMonitor = javaVersion >= FIRST_WITH_VM_MONITOR && javaVersion <= LAST_WITH_VM_MONITOR;
    threadSize = structs.size("JavaThread");
    mirror = structs.offset("Klass::_java_mirror");
    mirrorIsHandle = structs.typeName("Klass::_java_mirror").equals("OopHandle");
    state = structs.offset("InstanceKlass::_init_state");
    beingInitialized = structs.constant("InstanceKlass::being_initialized", -1);
    initializer = structs.field("InstanceKlass::_init_thread");
  }

  /** The address of the reference to a class's Class object. */
  public long mirrorReference(MemoryReader memory, long klass) {
    return mirrorIsHandle ? memory.word(klass + mirror) : klass + mirror;
  }

  /** The JavaThread that is initialising a class; 0 if none is. */
  public long initializerOf(MemoryReader memory, long klass) {
    return memory.u8(klass + state) == beingInitialized ? initializer.read(memory, klass) : 0;
  }
}
