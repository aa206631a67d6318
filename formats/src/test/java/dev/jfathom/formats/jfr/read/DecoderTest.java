package dev.jfathom.formats.jfr.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecoderTest {
  private static final int LONGEST_NUMBER = 9;

  private final Random random = new Random(1);
  private final Type trace = new Type(3, "Trace");

  DecoderTest() {
    Type.Field number = new Type.Field(new Type(1, "long"), false, false);
    Type frame = new Type(2, "Frame");
    frame.add("method", number);
    frame.add("line", number);
    trace.add("frames", new Type.Field(frame, false, true));
  }

  @Test
  void skippingAnArrayEndsWhereReadingItDoes() {
    for (int round = 0; round < 5000; round++) {
      int frames = round % 100;
      byte[] array = arrayOf(frames);
      Decoder reading = new Decoder(array, 0);
      for (int left = 2 * reading.count(); left > 0; left--) {
        reading.number();
      }
      Decoder skipping = new Decoder(Arrays.copyOf(array, array.length + frames % 10), 0);
      skipping.skip(trace);

      assertThat(skipping.position()).isEqualTo(reading.position()).isEqualTo(array.length);
    }
  }

  @Test
  void anArrayThatIsCutShortIsDamage() {
    byte[] array = arrayOf(20);
    for (int length = 0; length < array.length; length++) {
      Decoder in = new Decoder(Arrays.copyOf(array, length), 0);

      assertThatThrownBy(() -> in.skip(trace)).isInstanceOf(DamagedChunkException.class);
    }
  }

  /** Has numbers of every length, mostly short. The ninth byte may have its top bit set. */
  private byte[] arrayOf(int frames) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(frames);
    for (int left = 2 * frames; left > 0; left--) {
      int length = 1 + random.nextInt(random.nextBoolean() ? 2 : LONGEST_NUMBER);
      for (int index = 1; index < length; index++) {
        bytes.write(0x80 | random.nextInt(0x80));
      }
      bytes.write(random.nextInt(length == LONGEST_NUMBER ? 0x100 : 0x80));
    }
    return bytes.toByteArray();
  }
}
