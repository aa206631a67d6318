package dev.jfathom.recorder.count;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.elf.symbols.EntryPoint;
import dev.jfathom.hotspot.alloc.SlowPath;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a call of one of the VM's slow paths of allocation.
 *
 * @param object its address; 0 if this VM does not pass it
 * @param tlabBytes the size of the TLAB that the object opened; 0 if it went outside
 */
record SlowPathCall(long klass, long object, long objectBytes, long tlabBytes) {
  /** An array of 2^31 longs; a larger size is junk. */
  private static final long MAX_BYTES = 1L << 35;

  /** Null if the arguments make no sense. */
  static @Nullable SlowPathCall read(EntryPoint function, StackSnapshot snapshot) {
    boolean outside = SlowPath.isOutsideTlab(function.name());
    int sizesAt = SlowPath.firstSizeArgument(function.name());
    long first = argument(snapshot, sizesAt);
    long objectBytes = outside ? first : argument(snapshot, sizesAt + 1);
    if (objectBytes <= 0 || objectBytes > first || first > MAX_BYTES) {
      return null;
    }
    return new SlowPathCall(
        argument(snapshot, SlowPath.CLASS_ARGUMENT),
        sizesAt > SlowPath.OBJECT_ARGUMENT ? argument(snapshot, SlowPath.OBJECT_ARGUMENT) : 0,
        objectBytes,
        outside ? 0 : first);
  }

  boolean isOutsideTlab() {
    return tlabBytes == 0;
  }

  private static long argument(StackSnapshot snapshot, int index) {
    Registers registers = snapshot.registers();
    int register = registers.architecture().argumentRegister(index);
    // On the stack, the return address comes first.
    return register >= 0
        ? registers.get(register)
        : snapshot.word(registers.sp() + (index + 1L) * registers.wordSize());
  }
}
