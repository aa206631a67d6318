package dev.jfathom.linux.sys;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Memory that the kernel can be pointed at. It is read through a byte buffer, whose accessors are
 * cheap even where only C1 compiles them.
 */
public final class NativeBuffer {
  private static final byte[] SCRATCH_ZEROS = new byte[256];
  private static final ThreadLocal<NativeBuffer> SCRATCH =
      ThreadLocal.withInitial(() -> allocate(SCRATCH_ZEROS.length));

  private final ByteBuffer bytes;
  private final long address;

  private NativeBuffer(ByteBuffer bytes) {
    this.bytes = bytes.order(ByteOrder.nativeOrder());
    address = MemorySegment.ofBuffer(bytes).address();
  }

  /** Zeroed memory that lives as long as the buffer is reachable. */
  public static NativeBuffer allocate(int size) {
    return new NativeBuffer(ByteBuffer.allocateDirect(size));
  }

  /** A view of memory that the caller has mapped, and must not use once it is unmapped. */
  public static NativeBuffer at(long address, int size) {
    return new NativeBuffer(MemorySegment.ofAddress(address).reinterpret(size).asByteBuffer());
  }

  /** 256 zeroed bytes for the structures of one call, valid until this thread asks again. */
  public static NativeBuffer scratch() {
    NativeBuffer scratch = SCRATCH.get();
    scratch.bytes.put(0, SCRATCH_ZEROS);
    return scratch;
  }

  public ByteBuffer bytes() {
    return bytes;
  }

  public long address() {
    return address;
  }
}
