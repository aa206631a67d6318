package dev.jfathom.it.fuzz;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Changes an input at random. The same seed gives the same damage. */
final class Damage {
  private static final byte[] EDGE_VALUES = {0, 1, 0x7f, (byte) 0x80, (byte) 0xff};
  private static final int MAX_COPIED = 32;

  private Damage() {}

  static byte[] to(byte[] intact, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    byte[] bytes = intact.clone();
    for (int left = 1 << random.nextInt(5); left > 0; left--) {
      // Headers come first, and matter most.
      int at = random.nextInt(Math.max(1, bytes.length >> (random.nextInt(3) * 2)));
      int from = random.nextInt(bytes.length);
      int room = bytes.length - Math.max(at, from);
      byte edge = EDGE_VALUES[random.nextInt(EDGE_VALUES.length)];
      switch (random.nextInt(5)) {
        case 0 -> bytes[at] = (byte) random.nextInt();
        case 1 -> bytes[at] += (byte) random.nextInt(-8, 9);
        case 2 -> Arrays.fill(bytes, at, at + Math.min(room, 1 << random.nextInt(4)), edge);
        case 3 ->
            System.arraycopy(intact, from, bytes, at, Math.min(room, random.nextInt(MAX_COPIED)));
        default -> bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      }
    }
    return random.nextInt(10) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
  }
}
