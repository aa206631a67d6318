package dev.jfathom.linux.sys;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * A function of the C library whose arguments are all integers or addresses.
 *
 * <p>Linking a signature costs tens of milliseconds, so every function shares one. That is sound on
 * 64-bit Linux, where a callee ignores the arguments that it does not declare. Addresses go as
 * longs, so a call allocates nothing; the caller keeps the memory alive.
 */
public final class CFunction {
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                  JAVA_LONG),
              Linker.Option.firstVariadicArg(1),
              Linker.Option.captureCallState("errno"));

  /** On Linux the captured state is errno alone. */
  private static final ThreadLocal<MemorySegment> ERRNO =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(Linker.Option.captureStateLayout()));

  private final MemorySegment address;

  public CFunction(String name) {
    address = symbol(name);
  }

  /** The value of one of the C library's pointer variables. */
  public static long pointerVariable(String name) {
    return symbol(name).reinterpret(Long.BYTES).get(JAVA_LONG, 0);
  }

  /** Calls a function that returns an int, and does not use errno. */
  public int call(long a, long b) {
    return call(a, b, 0, 0, 0, 0);
  }

  public int call(long a, long b, long c, long d, long e, long f) {
    return (int) invoke(ERRNO.get(), a, b, c, d, e, f, 0);
  }

  /** Calls a function that returns a long, or -1 and errno; the latter comes back negated. */
  long callWithErrno(long a, long b, long c, long d, long e, long f, long g) {
    MemorySegment errno = ERRNO.get();
    long result = invoke(errno, a, b, c, d, e, f, g);
    return result == -1 ? -errno.get(JAVA_INT, 0) : result;
  }

  private long invoke(MemorySegment errno, long a, long b, long c, long d, long e, long f, long g) {
    try {
      return (long) CALL.invokeExact(address, errno, a, b, c, d, e, f, g);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable checked) {
      throw new AssertionError("a downcall throws no checked exception", checked);
    }
  }

  private static MemorySegment symbol(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }
}
