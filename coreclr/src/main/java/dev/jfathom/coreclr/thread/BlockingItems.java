package dev.jfathom.coreclr.thread;

import dev.jfathom.core.dump.LockObject;
import dev.jfathom.core.dump.LockWait;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.coreclr.layout.Layout;
import dev.jfathom.coreclr.type.MethodTables;
import org.jspecify.annotations.Nullable;

/**
 * Tells which lock a thread waits for. Before it waits, a thread notes that in an item on its
 * stack, for debuggers (vm/threaddebugblockinginfo.h).
 */
final class BlockingItems {
  // The kinds of item. A monitor's item points to its SyncBlock, and that of a Lock to a variable
  // with the object.
  private static final int MONITOR_ENTER = 0;
  private static final int MONITOR_WAIT = 1;
  private static final int LOCK = 2;

  /** The top bit of a SyncBlock's index is a flag. */
  private static final int INDEX_MASK = Integer.MAX_VALUE;

  /**
   * One wait.
   *
   * @param ownerOsId 0 if the lock is free
   */
  record Wait(LockWait.Kind kind, LockObject lock, int ownerOsId) {}

  private final MemoryReader memory;
  private final Layout layout;
  private final MethodTables types;

  BlockingItems(MemoryReader memory, Layout layout, MethodTables types) {
    this.memory = memory;
    this.layout = layout;
    this.types = types;
  }

  static boolean areKnownIn(Layout layout) {
    return layout.has("BlockingItem.Kind");
  }

  /** Null if the thread waits for no lock. */
  @Nullable Wait waitOf(long thread) {
    long item = areKnownIn(layout) ? firstItemOf(thread) : 0;
    if (item == 0) {
      return null;
    }
    long subject = word(item, "BlockingItem.Object");
    return switch (memory.s32(item + layout.offset("BlockingItem.Kind"))) {
      case MONITOR_ENTER -> onMonitor(LockWait.Kind.ENTER, subject);
      case MONITOR_WAIT -> onMonitor(LockWait.Kind.NOTIFICATION, subject);
      case LOCK -> onLock(memory.word(subject));
      default -> null;
    };
  }

  private long firstItemOf(long thread) {
    return layout.has("Thread.FirstBlockingItem")
        ? word(thread, "Thread.FirstBlockingItem")
        : word(word(thread, "Thread.ThreadLocalDataPtr"), "ThreadLocalData.FirstBlockingItem");
  }

  /** The block's entry in the table of all blocks has the object, and confirms the block. */
  private @Nullable Wait onMonitor(LockWait.Kind kind, long block) {
    long index = memory.s32(block + layout.offset("AwareLock.SyncIndex")) & INDEX_MASK;
    long entry =
        memory.word(layout.value("SyncTableEntries")) + index * layout.offset("SyncTableEntry.!");
    if (block == 0 || word(entry, "SyncTableEntry.SyncBlock") != block) {
      return null;
    }
    int owner =
        kind == LockWait.Kind.ENTER
            ? memory.s32(block + layout.offset("AwareLock.HoldingOSThreadId"))
            : 0;
    return new Wait(kind, lockAt(word(entry, "SyncTableEntry.Object")), owner);
  }

  private Wait onLock(long object) {
    int ownerAt = types.offsetOfField(typeOf(object), "_owningThreadId");
    int owner = ownerAt == MethodTables.NO_FIELD ? 0 : memory.s32(object + ownerAt);
    return new Wait(LockWait.Kind.ENTER, lockAt(object), owner);
  }

  private LockObject lockAt(long object) {
    String type = types.nameOf(typeOf(object));
    return type.isEmpty() ? LockObject.UNAVAILABLE : new LockObject(object, type);
  }

  /** A collection marks an object in the low bits of its type. */
  private long typeOf(long object) {
    return memory.word(object) & -Long.BYTES;
  }

  private long word(long structure, String field) {
    return structure == 0 ? 0 : memory.word(structure + layout.offset(field));
  }
}
