package dev.jfathom.hotspot.heap;

import dev.jfathom.hotspot.meta.ClassFields;

/**
 * A field of a JDK class, found through the first object that has it. It tells such objects from
 * others, so a stale reference gives nothing. Allocates only when it meets a new class.
 */
public final class JavaField {
  private final JavaHeap heap;
  private final ClassFields fields;
  private final String className;
  private final String name;
  private long declaringClass;
  private int offset = ClassFields.ABSENT;

  JavaField(JavaHeap heap, ClassFields fields, String className, String name) {
    this.heap = heap;
    this.fields = fields;
    this.className = className;
    this.name = name;
  }

  /** Where the field is in this object; 0 if the object is of another class, or has none. */
  public long addressIn(long object) {
    long klass = heap.classOf(object);
    if (declaringClass == 0 && klass != 0) {
      declaringClass = fields.superclassNamed(klass, className);
      offset = declaringClass == 0 ? ClassFields.ABSENT : fields.offsetOf(declaringClass, name);
    }
    return offset != ClassFields.ABSENT && fields.isSubclass(klass, declaringClass)
        ? object + offset
        : 0;
  }

  /** The object that the field refers to; 0 for null, and where {@link #addressIn} is. */
  public long referenceIn(long object) {
    long address = addressIn(object);
    return address == 0 ? 0 : heap.referenceAt(address);
  }
}
