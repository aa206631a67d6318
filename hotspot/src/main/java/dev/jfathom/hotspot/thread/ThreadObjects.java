package dev.jfathom.hotspot.thread;

import dev.jfathom.core.dump.JavaThread.Status;
import dev.jfathom.core.dump.JavaThread.ThreadObject;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.heap.JavaField;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.heap.JavaString;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads objects of java.lang.Thread. From 19 on, some fields are in a holder of their own. */
final class ThreadObjects {
  private static final String THREAD = "java/lang/Thread";
  private static final String HOLDER = "java/lang/Thread$FieldHolder";
  private static final int VIRTUAL_PRIORITY = Thread.NORM_PRIORITY;

  /**
   * The status for each value of a Thread's state field. Those values are sums of JVMTI's flags for
   * the state of a thread.
   */
  private static final Map<Integer, Status> STATUSES =
      Map.of(
          0x000, Status.NEW,
          0x002, Status.TERMINATED,
          0x005, Status.RUNNABLE,
          0x0e1, Status.SLEEPING,
          0x191, Status.IN_WAIT,
          0x1a1, Status.IN_TIMED_WAIT,
          0x291, Status.PARKED,
          0x2a1, Status.PARKED_TIMED,
          0x401, Status.BLOCKED);

  private record MovedField(JavaField inThread, JavaField inHolder) {}

  private final MemoryReader memory;
  private final JavaString string;
  private final JavaField name;
  private final JavaField id;
  private final JavaField javaThread;
  private final JavaField parkBlocker;
  private final JavaField holder;
  private final JavaField continuation;
  private final JavaField carrier;
  private final JavaField exclusiveOwner;
  private final MovedField status;
  private final MovedField daemon;
  private final MovedField priority;

  ThreadObjects(MemoryReader memory, JavaHeap heap) {
    this.memory = memory;
    string = new JavaString(memory, heap);
    name = heap.field(THREAD, "name");
    id = heap.field(THREAD, "tid");
    javaThread = heap.field(THREAD, "eetop");
    parkBlocker = heap.field(THREAD, "parkBlocker");
    holder = heap.field(THREAD, "holder");
    continuation = heap.field(THREAD, "cont");
    carrier = heap.field("java/lang/VirtualThread", "carrierThread");
    exclusiveOwner =
        heap.field(
            "java/util/concurrent/locks/AbstractOwnableSynchronizer", "exclusiveOwnerThread");
    status = new MovedField(heap.field(THREAD, "threadStatus"), heap.field(HOLDER, "threadStatus"));
    daemon = new MovedField(heap.field(THREAD, "daemon"), heap.field(HOLDER, "daemon"));
    priority = new MovedField(heap.field(THREAD, "priority"), heap.field(HOLDER, "priority"));
  }

  /** Null if the object is no Thread. A virtual thread has a carrier, and no holder. */
  @Nullable ThreadObject describe(long thread) {
    long daemonAt = addressIn(thread, daemon);
    if (daemonAt == 0 && carrier.addressIn(thread) == 0) {
      return null;
    }
    return new ThreadObject(
        memory.unsigned(id.addressIn(thread), Long.BYTES),
        string.read(name.referenceIn(thread)),
        daemonAt == 0 || memory.u8(daemonAt) != 0,
        daemonAt == 0 ? VIRTUAL_PRIORITY : memory.s32(addressIn(thread, priority)));
  }

  @Nullable Status statusOf(long thread) {
    long address = addressIn(thread, status);
    return address == 0 ? null : STATUSES.get(memory.s32(address));
  }

  /** The VM's own structure; 0 for a virtual thread, and for one that has ended. */
  long javaThreadOf(long thread) {
    return memory.unsigned(javaThread.addressIn(thread), Long.BYTES);
  }

  boolean runsContinuation(long thread) {
    return continuation.referenceIn(thread) != 0;
  }

  /** 0 unless the thread is virtual and mounted. */
  long carrierOf(long thread) {
    return carrier.referenceIn(thread);
  }

  long parkBlockerOf(long thread) {
    return parkBlocker.referenceIn(thread);
  }

  /**
   * The Thread that holds a lock of java.util.concurrent; 0 if none does, or it is no such lock.
   */
  long exclusiveOwnerOf(long lock) {
    return exclusiveOwner.referenceIn(lock);
  }

  private long addressIn(long thread, MovedField field) {
    long direct = field.inThread().addressIn(thread);
    return direct != 0 ? direct : field.inHolder().addressIn(holder.referenceIn(thread));
  }
}
