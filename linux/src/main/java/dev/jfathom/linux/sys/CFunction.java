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
 * <p>Linking a signature is slow, so every function shares one. That is sound on 64-bit Linux,
 * where a callee ignores the arguments that it does not declare. Addresses go as longs, and the
 * caller keeps their memory alive.
 */
public final class CFunction {
  private static final Linker LINKER = Linker.nativeLinker();
  private static final FunctionDescriptor SIGNATURE =
      FunctionDescriptor.of(
          JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
  private static final Linker.Option VARIADIC = Linker.Option.firstVariadicArg(1);
  private static final MethodHandle CALL = LINKER.downcallHandle(SIGNATURE, VARIADIC);
  private static final MethodHandle CALL_WITH_ERRNO =
      LINKER.downcallHandle(SIGNATURE, VARIADIC, Linker.Option.captureCallState("errno"));

  /** Each thread's buffer for the captured call state, which on Linux is errno alone. */
  private static final ThreadLocal<MemorySegment> ERRNO =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(Linker.Option.captureStateLayout()));

  private final MemorySegment address;

  public CFunction(String name) {
    address = LINKER.defaultLookup().findOrThrow(name);
  }

  /** The value of one of the C library's pointer variables. */
  public static long pointerVariable(String name) {
    return LINKER.defaultLookup().findOrThrow(name).reinterpret(Long.BYTES).get(JAVA_LONG, 0);
  }

  public long address() {
    return address.address();
  }

  /** Calls a function that returns an int. */
  public int call(long a, long b) {
    return call(a, b, 0, 0, 0, 0);
  }

  public int call(long a, long b, long c, long d, long e, long f) {
    return (int) callLong(a, b, c, d, e, f, 0);
  }

  /** Calls a function that returns a long. Allocates nothing. */
  long callLong(long a, long b, long c, long d, long e, long f, long g) {
    try {
      return (long) CALL.invokeExact(address, a, b, c, d, e, f, g);
    } catch (Throwable failure) {
      throw unchecked(failure);
    }
  }

  /** Turns a result of -1 into the negated errno. The JDK allocates 40 bytes to capture that. */
  long callWithErrno(long a, long b, long c, long d, long e, long f, long g) {
    MemorySegment errno = ERRNO.get();
    try {
      long result = (long) CALL_WITH_ERRNO.invokeExact(address, errno, a, b, c, d, e, f, g);
      return result == -1 ? -errno.get(JAVA_INT, 0) : result;
    } catch (Throwable failure) {
      throw unchecked(failure);
    }
  }

  private static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return new IllegalStateException("a downcall failed", failure);
  }
}
