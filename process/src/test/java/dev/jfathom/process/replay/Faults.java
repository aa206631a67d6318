package dev.jfathom.process.replay;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.walk.StackSnapshot;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;

/** Ways to damage a sample or the memory behind it. The same seed gives the same damage. */
final class Faults {
  private static final int MAX_CHANGES = 8;
  private static final int NEAR = 256;

  private final Random random;

  Faults(long seed) {
    random = new Random(seed);
  }

  /** Changes a few words of the stack, registers and bytes of the saved data. */
  StackSnapshot damaged(Fixture fixture) {
    StackSnapshot snapshot = fixture.snapshot();
    Registers registers = snapshot.registers();
    ByteBuffer stack =
        ByteBuffer.wrap(snapshot.prepareStack(snapshot.stackStart(), fixture.stackLength()))
            .order(ByteOrder.LITTLE_ENDIAN);
    for (int left = 1 + random.nextInt(MAX_CHANGES); left > 0; left--) {
      int at = anyWord(fixture);
      stack.putLong(at, changed(stack.getLong(at), stack.getLong(anyWord(fixture))));
      if (snapshot.saved().size() > 0) {
        snapshot.saved().bytes()[random.nextInt(snapshot.saved().size())] ^= anyBits();
      }
      int register = random.nextInt(2 * fixture.architecture().registerCount());
      if (registers.has(register) && random.nextInt(MAX_CHANGES) == 0) {
        registers.forget(register);
      } else if (registers.has(register)) {
        registers.set(register, changed(registers.get(register), stack.getLong(anyWord(fixture))));
      }
    }
    return snapshot;
  }

  /** Flips bytes all over memory, from one in 16 to one in 4,096, and the same at each read. */
  Memory flipping(Memory intact) {
    long salt = random.nextLong() | 1;
    int rarity = 4 + random.nextInt(9);
    return (address, into, offset, length) -> {
      int count = intact.read(address, into, offset, length);
      for (int i = 0; i < count; i++) {
        long hash = (address + i) * salt;
        hash = (hash ^ hash >>> Integer.SIZE) * salt;
        if (Long.numberOfLeadingZeros(hash) >= rarity) {
          into[offset + i] ^= (byte) (hash >>> Integer.SIZE);
        }
      }
      return count;
    };
  }

  /** One line is not mapped. */
  static Memory without(long line, Memory intact) {
    return (address, into, offset, length) -> {
      boolean overlaps = address < line + MemoryExcerpt.LINE_SIZE && address + length > line;
      return intact.read(
          address, into, offset, overlaps ? (int) Math.max(0, line - address) : length);
    };
  }

  /** The process exits after this many reads. */
  static Memory exitingAfter(int reads, Memory intact) {
    int[] left = {reads};
    return (address, into, offset, length) ->
        left[0]-- > 0 ? intact.read(address, into, offset, length) : 0;
  }

  /** Junk that is close to the truth gets furthest past the checks. */
  private long changed(long value, long otherWord) {
    return switch (random.nextInt(6)) {
      case 0 -> value ^ ((anyBits() & 0xffL) << (Byte.SIZE * random.nextInt(Long.BYTES)));
      case 1 -> value + random.nextInt(-NEAR, NEAR);
      case 2 -> value + (long) Long.BYTES * random.nextInt(-NEAR, NEAR);
      case 3 -> random.nextBoolean() ? 0 : Long.MAX_VALUE + random.nextInt(-NEAR, NEAR);
      case 4 -> random.nextLong();
      default -> otherWord;
    };
  }

  private int anyWord(Fixture fixture) {
    return Long.BYTES * random.nextInt(fixture.stackLength() / Long.BYTES);
  }

  private byte anyBits() {
    return (byte) random.nextInt(1, 1 << Byte.SIZE);
  }
}
