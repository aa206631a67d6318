import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.function.LongUnaryOperator;

/** The loops of {@code Loops} that call C through the foreign function API, and are called back. */
public class Foreign {
  private static final int ELEMENTS = 16;
  private static final Linker LINKER = Linker.nativeLinker();
  private static final MethodHandle LABS =
      function("labs", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
  private static final MethodHandle QSORT =
      function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS));

  public static LongUnaryOperator downcalls() {
    return x -> {
      try {
        return (long) LABS.invokeExact((long) LABS.invokeExact(x));
      } catch (Throwable e) {
        throw new AssertionError(e);
      }
    };
  }

  public static LongUnaryOperator upcalls() throws ReflectiveOperationException {
    FunctionDescriptor type = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS);
    MethodHandle compare =
        MethodHandles.lookup().findStatic(Foreign.class, "compare", type.toMethodType());
    MemorySegment comparator = LINKER.upcallStub(compare, type, Arena.global());
    MemorySegment array = Arena.global().allocate(JAVA_LONG, ELEMENTS);
    return x -> {
      try {
        QSORT.invokeExact(array, (long) ELEMENTS, JAVA_LONG.byteSize(), comparator);
        return x;
      } catch (Throwable e) {
        throw new AssertionError(e);
      }
    };
  }

  static int compare(MemorySegment left, MemorySegment right) {
    return Long.compare(left.address(), right.address());
  }

  private static MethodHandle function(String name, FunctionDescriptor type) {
    return LINKER.downcallHandle(LINKER.defaultLookup().find(name).orElseThrow(), type);
  }
}
