package dev.jfathom.hotspot.alloc;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.runtime.AllocationFunctions;
import dev.jfathom.core.walk.StackSnapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The functions that the VM calls when an object does not fit in its thread's TLAB, whether or not
 * anything listens (allocTracer.hpp, 8 to 25):
 *
 * <pre>
 * send_allocation_in_new_tlab (class, object, TLAB's bytes, object's bytes, thread)
 * send_allocation_outside_tlab(class, object, object's bytes, thread)
 * </pre>
 *
 * In 8 the names end in {@code _event}, and builds without JFR pass no object and no thread.
 */
public final class SlowPaths implements AllocationFunctions {
  private static final String PREFIX = "_ZN11AllocTracer";
  private static final int CLASS_ARGUMENT = 0;

  /**
   * The index of the argument that is the object. In variants with no such argument, the sizes
   * start at this index.
   */
  private static final int OBJECT_ARGUMENT = 1;

  /** The largest valid size of an object, that of an array of 2^31 longs. */
  private static final long MAX_BYTES = 1L << 35;

  @Override
  public String symbolPrefix() {
    return PREFIX;
  }

  @Override
  public List<String> choose(List<String> symbols) {
    return List.of(
        find(symbols, "27send_allocation_in_new_tlabE", "33send_allocation_in_new_tlab_eventE"),
        find(symbols, "28send_allocation_outside_tlabE", "34send_allocation_outside_tlab_eventE"));
  }

  @Override
  public boolean isOutsideTlab(String symbol) {
    return symbol.contains("outside_tlab");
  }

  @Override
  public @Nullable Call read(String symbol, StackSnapshot snapshot) {
    boolean outside = isOutsideTlab(symbol);
    int sizesAt = symbol.contains("HeapWord") ? OBJECT_ARGUMENT + 1 : OBJECT_ARGUMENT;
    long first = argument(snapshot, sizesAt);
    long objectBytes = outside ? first : argument(snapshot, sizesAt + 1);
    if (objectBytes <= 0 || objectBytes > first || first > MAX_BYTES) {
      return null;
    }
    return new Call(
        argument(snapshot, CLASS_ARGUMENT),
        sizesAt > OBJECT_ARGUMENT ? argument(snapshot, OBJECT_ARGUMENT) : 0,
        objectBytes,
        outside ? 0 : first);
  }

  private static String find(List<String> symbols, String name, String nameIn8) {
    for (String symbol : symbols) {
      // A dot marks a piece of the function that the compiler has split off.
      if (!symbol.contains(".")
          && (symbol.startsWith(PREFIX + name) || symbol.startsWith(PREFIX + nameIn8))) {
        return symbol;
      }
    }
    throw new SetupException(
        "libjvm.so has no symbols for AllocTracer: install the JDK's debug symbols (such as"
            + " openjdk-21-dbg), or use a build that is not stripped, such as Temurin");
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
