package dev.jfathom.coreclr.code;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.coreclr.layout.Release;
import org.jspecify.annotations.Nullable;

/**
 * The offsets in a method's code at which the code of an IL offset starts, in the order of the
 * former (vm/debuginfostore.cpp). Releases 8 and 9 store them in nibbles, and 10 in packed bits.
 */
public final class DebugInfo {
  private static final int FIRST_PACKED_RELEASE = 10;
  private static final int LAST_KNOWN_RELEASE = 10;
  private static final int MAX_ENTRIES = 1 << 16;

  /** IL offsets are stored plus this. Negative ones mark prologues, epilogues and unknown code. */
  private static final int IL_BIAS = 3;

  private static final int PACKED_FLAG_BITS = 2;

  /** In place of the table's size: a profiler has changed the IL, and two sizes follow. */
  private static final int HAS_TWO_TABLES = -1;

  // The JIT's debug information starts with flags for two parts that come before the table.
  private static final int HAS_PATCHPOINTS = 1;
  private static final int HAS_INLINING = 2;

  // The patchpoints end with a word for each local variable. Release 10 adds a pointer before them.
  private static final int PATCHPOINTS_SIZE = 32;
  private static final int LOCAL_COUNT_AT = 8;

  private final MemoryReader memory;
  private final boolean isPacked;

  /** The position of the next bit, from address 0 on. */
  private long bit;

  private DebugInfo(MemoryReader memory, Release release, long address) {
    this.memory = memory;
    isPacked = release.major() >= FIRST_PACKED_RELEASE;
    bit = address * Byte.SIZE;
  }

  public static boolean isKnownIn(Release release) {
    return release.major() <= LAST_KNOWN_RELEASE;
  }

  static @Nullable DebugInfo ofJitCode(MemoryReader memory, Release release, long address) {
    int flags = memory.u8(address);
    long at = address + 1;
    if ((flags & HAS_PATCHPOINTS) != 0) {
      at += release.major() >= FIRST_PACKED_RELEASE ? Long.BYTES : 0;
      at += PATCHPOINTS_SIZE + (long) memory.s32(at + LOCAL_COUNT_AT) * Integer.BYTES;
    }
    if ((flags & HAS_INLINING) != 0) {
      at += Integer.BYTES + memory.unsigned(at, Integer.BYTES);
    }
    return isKnownIn(release) ? new DebugInfo(memory, release, at) : null;
  }

  /** Takes the image's section of debug information, and the number of the method's body. */
  static @Nullable DebugInfo ofImage(
      MemoryReader memory, Release release, long section, int function) {
    long at = section == 0 ? 0 : SparseArray.dataOf(memory, section, function);
    return at != 0 && isKnownIn(release) ? new DebugInfo(memory, release, at) : null;
  }

  /** The IL offset for an offset in the code; -1 if the table is empty. Call it once. */
  public int ilOffsetAt(long codeOffset) {
    int size = number();
    number(); // the size of the table of variables
    if (size == 0 || size == HAS_TWO_TABLES) {
      return -1;
    }
    skipToByte();
    int count = Math.min(number(), MAX_ENTRIES);
    int stepBits = isPacked ? number() + 1 : 0;
    int ilBits = isPacked ? number() + 1 : 0;
    if (isPacked) {
      skipToByte();
    }
    int found = 0;
    long start = 0;
    for (int i = 0; i < count; i++) {
      bit += isPacked ? PACKED_FLAG_BITS : 0;
      start += isPacked ? bits(stepBits) : number();
      int ilOffset = (isPacked ? bits(ilBits) : number()) - IL_BIAS;
      if (!isPacked) {
        number(); // flags
      }
      if (start > codeOffset) {
        break;
      }
      found = ilOffset < 0 ? found : ilOffset;
    }
    return found;
  }

  /** Each nibble has three bits, the highest ones first. Its top bit says that more follow. */
  private int number() {
    int value = 0;
    for (int i = 0; i < Math.ceilDiv(Integer.SIZE, 3); i++) {
      int nibble = bits(4);
      value = value << 3 | (nibble & 7);
      if (nibble < 8) {
        break;
      }
    }
    return value;
  }

  private int bits(int count) {
    int value = 0;
    for (int done = 0; done < Math.min(count, Integer.SIZE); ) {
      int within = (int) (bit & 7);
      int taken = Math.min(Byte.SIZE - within, count - done);
      value |= (memory.u8(bit >>> 3) >> within & ((1 << taken) - 1)) << done;
      done += taken;
      bit += taken;
    }
    return value;
  }

  private void skipToByte() {
    bit = (bit + Byte.SIZE - 1) & -Byte.SIZE;
  }
}
