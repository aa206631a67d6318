package dev.jfathom.hotspot.lock;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.hotspot.layout.MetadataLayout;
import dev.jfathom.hotspot.meta.Classes;
import java.lang.reflect.Modifier;

/**
 * Finds the object that the compiled wrapper of a synchronized native method locks. A wrapper has
 * no debug information, but keeps the objects that it passes on in its frame, the receiver lowest
 * (sharedRuntime_x86_64.cpp). For a static method it also keeps the Class object there.
 */
public record WrapperMonitors(LockObjects locks, MetadataLayout layout) {
  /** 0 if the method is not synchronized, or the frame does not hold the object. */
  public long objectOf(long method, StackSnapshot snapshot, long sp, int frameBytes) {
    MemoryReader memory = locks.memory();
    int flags = layout.accessFlags.readInt(memory, method);
    if (!Modifier.isSynchronized(flags)) {
      return 0;
    }
    long pool = layout.constants.read(memory, layout.constMethod.read(memory, method));
    long holder = layout.poolHolder.read(memory, pool);
    Classes classes = new Classes(memory, layout);
    for (long slot = sp; slot < sp + frameBytes; slot += memory.wordSize()) {
      long object = locks.heap().locked(snapshot.word(slot));
      boolean fits =
          Modifier.isStatic(flags)
              ? locks.classMirroredBy(object) == holder
              : classes.isSubclass(locks.heap().classOf(object), holder);
      if (fits && locks.describe(object).isAvailable()) {
        return object;
      }
    }
    return 0;
  }
}
