package dev.jfathom.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
  private static final int BLOCK = Spool.BYTES_KEPT_IN_MEMORY;
  private static final long PLENTY = 10 * Spool.SPARE_BYTES;

  private final List<byte[]> added = new ArrayList<>();
  private long freeBytes = PLENTY;

  @TempDir Path folder;

  @Test
  void blocksGoToAFileThatHasNoName() {
    Spool spool = new Spool(folder, () -> freeBytes);

    assertThat(addAndSettle(spool, 0)).isEqualTo(BLOCK);
    assertThat(addAndSettle(spool, 0)).isZero();
    assertThat(folder).isEmptyDirectory();
    spool.clear();
  }

  @Test
  void aDiskThatFillsUpGetsItsSpaceBackUntilThereIsRoomAgain() {
    Spool spool = new Spool(folder, () -> freeBytes);
    addAndSettle(spool, 0);
    assertThat(addAndSettle(spool, 0)).isZero();

    freeBytes = Spool.SPARE_BYTES;
    assertThat(addAndSettle(spool, 0)).isEqualTo(3L * BLOCK);
    freeBytes = PLENTY;
    assertThat(addAndSettle(spool, 0)).isZero();
    assertThat(addAndSettle(spool, /* reservedBytes= */ PLENTY)).isEqualTo(5L * BLOCK);
  }

  @Test
  void blocksStayInMemoryIfTheFileCannotBeWritten() {
    Spool spool = new Spool(folder.resolve("missing"), () -> freeBytes);
    addAndSettle(spool, 0);

    assertThat(addAndSettle(spool, 0)).isEqualTo(2L * BLOCK);
  }

  /** Checks that every block can be read, and returns the bytes that are left in memory. */
  private long addAndSettle(Spool spool, long reservedBytes) {
    byte[] block = new byte[BLOCK];
    new Random(added.size()).nextBytes(block);
    assertThat(spool.add(block.clone())).isEqualTo(added.size());
    added.add(block);
    spool.settle(reservedBytes);
    for (int number = 0; number < added.size(); number++) {
      assertThat(spool.get(number)).isEqualTo(added.get(number));
    }
    return spool.bytesInMemory();
  }
}
