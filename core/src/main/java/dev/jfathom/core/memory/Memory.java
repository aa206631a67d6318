package dev.jfathom.core.memory;

/** Bytes at a target's addresses. Any address may be asked for: a bad one gives a short read. */
@FunctionalInterface
public interface Memory {
  /** Copies bytes up to the first unreadable one, and returns how many that was. */
  int read(long address, byte[] into, int offset, int length);

  /** Reads every range of the batch, in one round trip where the source can. */
  default void read(ReadBatch batch) {
    for (int i = 0; i < batch.size(); i++) {
      int length = batch.length(i);
      batch.setComplete(i, read(batch.address(i), batch.data(), batch.offset(i), length) == length);
    }
  }
}
