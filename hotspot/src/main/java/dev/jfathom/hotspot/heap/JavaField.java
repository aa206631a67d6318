package dev.jfathom.hotspot.heap;

import dev.jfathom.hotspot.meta.Classes;

/**
 * A field of a JDK class, whose offset is looked up from the first object that has it. Each access
 * checks the object's class, so a stale reference gives 0. Allocates only when it meets a new
 * class.
 */
public final class JavaField {
  private final JavaHeap heap;
  private final Classes classes;
  private final String className;
  private final String name;
  private long declaringClass;
  private int offset = Classes.ABSENT;

  JavaField(JavaHeap heap, Classes classes, String className, String name) {
    this.heap = heap;
    this.classes = classes;
    this.className = className;
    this.name = name;
  }

  /** Where the field is in this object; 0 if the object is of another class, or has none. */
  public long addressIn(long object) {
    long klass = heap.classOf(object);
    if (declaringClass == 0 && klass != 0) {
      declaringClass = classes.superclassNamed(klass, className);
      offset = declaringClass == 0 ? Classes.ABSENT : classes.offsetOf(declaringClass, name);
    }
    return offset != Classes.ABSENT && classes.isSubclass(klass, declaringClass)
        ? object + offset
        : 0;
  }

  /** The object that the field refers to; 0 if it is null or {@link #addressIn} returns 0. */
  public long referenceIn(long object) {
    long address = addressIn(object);
    return address == 0 ? 0 : heap.referenceAt(address);
  }
}
