package dev.jfathom.hotspot.lock;

import dev.jfathom.core.dump.LockObject;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.layout.StateLayout;

/** Names the objects that serve as locks. */
public record LockObjects(MemoryReader memory, StateLayout layout, JavaHeap heap) {
  private static final String CLASS = "java.lang.Class";

  public LockObject describe(long object) {
    String type = heap.nameOf(heap.classOf(object));
    if (type == null) {
      return LockObject.UNAVAILABLE;
    }
    String mirrored = type.equals(CLASS) ? heap.nameOf(classMirroredBy(object)) : null;
    return mirrored == null ? new LockObject(object, type) : LockObject.ofClass(object, mirrored);
  }

  /** The Klass that a Class object represents. */
  long classMirroredBy(long classObject) {
    return memory.word(classObject + memory.s32(layout.mirrorOffsetAddress));
  }
}
