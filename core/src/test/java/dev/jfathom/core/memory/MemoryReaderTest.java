package dev.jfathom.core.memory;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MemoryReaderTest {
  private static final long START = 0x10000;

  private final byte[] bytes = new byte[4096];
  private final MemoryReader reader = new MemoryReader(new ByteMemory(START, bytes), 8);

  @Test
  void readsAcrossLinesAndStopsAtTheEndOfWhatIsReadable() {
    bytes[1023] = 0x34;
    bytes[1024] = 0x12;
    bytes[4095] = 1;

    assertThat(reader.u16(START + 1023)).isEqualTo(0x1234);
    assertThat(reader.read(START + 4090, new byte[16], 0, 16)).isEqualTo(6);
    assertThat(reader.word(START + 4092)).isZero();
    assertThat(reader.bytes(START + 4092, 8)).isNull();
    assertThat(reader.word(-1)).isZero();
  }

  @Test
  void seesAChangeOnlyAfterForgetting() {
    assertThat(reader.u8(START)).isZero();
    bytes[0] = 7;
    assertThat(reader.u8(START)).isZero();
    reader.forget();
    assertThat(reader.u8(START)).isEqualTo(7);
  }

  @Test
  void refusesAStringWithNoEndInSight() {
    bytes[0] = 'o';
    bytes[1] = 'k';

    assertThat(reader.string(START, 3)).isEqualTo("ok");
    assertThat(reader.string(START, 2)).isNull();
  }
}
