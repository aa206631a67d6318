package dev.jfathom.hotspot.layout;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.LibrarySymbols;
import org.jspecify.annotations.Nullable;

/**
 * What dumps and waits need beyond a walk: the states of threads, monitors, and the collector's
 * progress.
 */
public final class StateLayout {
  /**
   * The symbol of the safepoint state. It is not exported, so only a library with its symbol table
   * has it.
   */
  private static final String SAFEPOINT_STATE = "_ZN20SafepointSynchronize6_stateE";

  private static final String MONITORS_IN_USE = "ObjectSynchronizer::_in_use_list";

  /** A linked list of ObjectMonitors, by the address of the pointer to its first. */
  public record MonitorList(long headAddress, int next) {}

  public final int anchor;
  public final Field stackBase;

  public final Field threadState;
  public final long stateInJava;
  public final long stateInVm;
  public final long stateBlocked;
  public final Field pendingMonitor;
  public final Field waitingMonitor;

  /** From 24 on a monitor names its owner by this id, which is that of the running Thread. */
  public final @Nullable Field ownerId;

  /** The field of a thread that holds the offset of its lock stack's top. Null before 21. */
  public final @Nullable Field lockStackTop;

  public final int lockStackBase;

  public final Field monitorOwner;
  public final int monitorObject;

  /** From 24 on, the stack lock of an owner that locked the object before it was inflated. */
  public final @Nullable Field stackLocker;

  /**
   * The list of monitors in use; null if VMStructs does not describe it, as in the releases that
   * have no monitor table.
   */
  public final @Nullable MonitorList monitorsInUse;

  /** The size of a BasicObjectLock, which holds one monitor of an interpreted frame. */
  public final int objectLockSize;

  public final int objectLockObject;

  /** Where in its blob a compiled method has the objects that are constants to it. */
  public final Field constantObjectsOffset;

  /**
   * The address of the VM's variable that holds the offset of the Klass pointer in a Class object.
   */
  public final long mirrorOffsetAddress;

  public final InitializationLayout initialization;

  public final long heapAddress;
  public final Field collections;
  public final Field isCollecting;

  /** The address of the safepoint state; 0 if unknown. */
  public final long safepointStateAddress;

  private final Field stackSize;

  StateLayout(VmStructs structs, LibrarySymbols symbols, int javaVersion) {
    anchor = structs.offset("JavaThread::_anchor");
    stackBase = structs.field("JavaThread::_stack_base", "Thread::_stack_base");
    stackSize = structs.field("JavaThread::_stack_size", "Thread::_stack_size");
    threadState = structs.field("JavaThread::_thread_state");
    stateInJava = structs.constant("_thread_in_Java", -1);
    stateInVm = structs.constant("_thread_in_vm", -1);
    stateBlocked = structs.constant("_thread_blocked", -1);
    pendingMonitor =
        structs.field("JavaThread::_current_pending_monitor", "Thread::_current_pending_monitor");
    waitingMonitor =
        structs.field("JavaThread::_current_waiting_monitor", "Thread::_current_waiting_monitor");
    ownerId = structs.fieldIfPresent("JavaThread::_monitor_owner_id");
    Field top = structs.fieldIfPresent("LockStack::_top");
    int lockStack = top == null ? 0 : structs.offset("JavaThread::_lock_stack");
    lockStackTop = top == null ? null : new Field(lockStack + top.offset(), top.width());
    lockStackBase = top == null ? 0 : lockStack + structs.offset("LockStack::_base[0]");
    monitorOwner = structs.field("ObjectMonitor::_owner");
    monitorObject = structs.offset("ObjectMonitor::_object");
    stackLocker = structs.fieldIfPresent("ObjectMonitor::_stack_locker");
    monitorsInUse =
        structs.has(MONITORS_IN_USE) && structs.has("MonitorList::_head")
            ? new MonitorList(
                structs.address(MONITORS_IN_USE) + structs.offset("MonitorList::_head"),
                structs.offset("ObjectMonitor::_next_om"))
            : null;
    objectLockSize = Math.max(1, structs.size("BasicObjectLock"));
    objectLockObject = structs.offset("BasicObjectLock::_obj");
    constantObjectsOffset = structs.field("nmethod::_oops_offset", "CodeBlob::_data_offset");
    mirrorOffsetAddress = structs.address("java_lang_Class::_klass_offset");
    initialization = new InitializationLayout(structs, javaVersion);
    heapAddress = structs.address("Universe::_collectedHeap");
    collections = structs.field("CollectedHeap::_total_collections");
    isCollecting =
        structs.field("CollectedHeap::_is_stw_gc_active", "CollectedHeap::_is_gc_active");
    safepointStateAddress = symbols.addressOf(SAFEPOINT_STATE).orElse(0);
  }

  public boolean isInStack(MemoryReader memory, long thread, long address) {
    long below = stackBase.read(memory, thread) - address;
    return below > 0 && below <= stackSize.read(memory, thread);
  }
}
