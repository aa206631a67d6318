package dev.jfathom.core.memory;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Little-endian integers in a byte array, at any alignment. */
public final class Bytes {
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Bytes() {}

  public static int u8(byte[] bytes, int at) {
    return bytes[at] & 0xff;
  }

  public static int u16(byte[] bytes, int at) {
    return (bytes[at] & 0xff) | (bytes[at + 1] & 0xff) << 8;
  }

  public static int s32(byte[] bytes, int at) {
    return (int) INT.get(bytes, at);
  }

  public static long s64(byte[] bytes, int at) {
    return (long) LONG.get(bytes, at);
  }

  public static void put64(byte[] bytes, int at, long value) {
    LONG.set(bytes, at, value);
  }

  /** An unsigned integer that is 1, 2, 4 or 8 bytes wide. */
  public static long unsigned(byte[] bytes, int at, int width) {
    return switch (width) {
      case 8 -> s64(bytes, at);
      case 4 -> Integer.toUnsignedLong(s32(bytes, at));
      case 2 -> u16(bytes, at);
      case 1 -> u8(bytes, at);
      default -> throw new IllegalArgumentException("no integer is " + width + " bytes wide");
    };
  }
}
