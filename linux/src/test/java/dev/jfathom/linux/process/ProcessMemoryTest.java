package dev.jfathom.linux.process;

import static dev.jfathom.linux.sys.Syscall.PAGE_SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.ReadBatch;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ProcessMemoryTest {
  private static final int SIZE = 50 * PAGE_SIZE;
  private static final int NO_ACCESS = 0;
  private static final int READ_WRITE = 3;
  private static final int PRIVATE_ANONYMOUS = 0x22;
  private static final int FIXED = 0x10;

  private final ProcessMemory memory = new ProcessMemory(ProcessFiles.self().pid());
  private final byte[] contents = new byte[SIZE];
  private long start;

  @BeforeEach
  void mapRandomBytesBeforeAnUnreadablePage() {
    start = Syscall.MMAP.call(0, SIZE + PAGE_SIZE, NO_ACCESS, PRIVATE_ANONYMOUS, -1, 0);
    Syscall.MMAP.call(start, SIZE, READ_WRITE, PRIVATE_ANONYMOUS | FIXED, -1, 0);
    new Random(1).nextBytes(contents);
    NativeBuffer.at(start, SIZE).bytes().put(0, contents);
  }

  @AfterEach
  void unmap() {
    Syscall.MUNMAP.call(start, SIZE + PAGE_SIZE);
  }

  @Test
  void aReadEndsExactlyAtTheFirstUnreadableByte() {
    byte[] into = new byte[SIZE + 100];

    assertThat(memory.read(start + 3, into, 7, SIZE + 50)).isEqualTo(SIZE - 3);
    assertThat(Arrays.copyOfRange(into, 7, SIZE + 4))
        .isEqualTo(Arrays.copyOfRange(contents, 3, SIZE));
    assertThat(memory.read(start + SIZE - 1, into, 0, 8)).isEqualTo(1);
    for (long bad : new long[] {0, start + SIZE, -1, -4096, Long.MIN_VALUE, Long.MAX_VALUE}) {
      assertThat(memory.read(bad, into, 0, 8)).isZero();
    }
  }

  @Test
  void aBatchCarriesOnPastRangesThatFail() {
    Random random = new Random(2);
    ReadBatch batch = new ReadBatch();
    for (int i = 0; i < 3000; i++) {
      batch.add(start + random.nextInt(SIZE - 40), random.nextInt(40));
    }
    batch.add(start, SIZE);
    batch.add(start + 1, SIZE);
    batch.add(-8, 16);
    for (int i = 0; i < 1000; i++) {
      batch.add(start + SIZE - random.nextInt(3000), 1 + random.nextInt(1000));
    }

    memory.read(batch);

    for (int i = 0; i < batch.size(); i++) {
      long from = batch.address(i) - start;
      int length = batch.length(i);
      assertThat(batch.isComplete(i)).isEqualTo(from >= 0 && from + length <= SIZE);
      if (batch.isComplete(i)) {
        assertThat(Arrays.copyOfRange(batch.data(), batch.offset(i), batch.offset(i) + length))
            .isEqualTo(Arrays.copyOfRange(contents, (int) from, (int) from + length));
      }
    }
  }

  @Test
  void writesOneByteAndOnlyWhereWritable() {
    contents[10] ^= 1;
    byte[] after = new byte[SIZE];

    assertThat(memory.writeByte(start + 10, contents[10])).isTrue();
    assertThat(memory.writeByte(start + SIZE, (byte) 1)).isFalse();
    memory.read(start, after, 0, SIZE);
    assertThat(after).isEqualTo(contents);
  }

  @Test
  void readsAllocateNothing() {
    ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    ReadBatch batch = new ReadBatch();
    batch.add(0, 8);
    batch.add(start, 8);
    int reads = 20_000;
    long allocated = 0;
    for (int round = 0; round < 2; round++) {
      long before = thread.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < reads; i++) {
        memory.read(start, contents, 0, 64);
        memory.read(batch);
      }
      allocated = thread.getCurrentThreadAllocatedBytes() - before;
    }
    assertThat(allocated).isLessThan(reads);
  }

  @Test
  @Tag("external")
  void readsAnotherProcessUntilItIsGone() throws Exception {
    Process cat = new ProcessBuilder("cat").start();
    int pid = (int) cat.pid();
    ProcessMemory other = new ProcessMemory(pid);
    try {
      cat.getOutputStream().write('x');
      cat.getOutputStream().flush();
      assertThat(cat.getInputStream().read()).isEqualTo('x');
      Mapping program = new ProcessFiles(pid).mappings().getFirst();
      byte[] magic = new byte[4];

      assertThat(other.access()).isEqualTo(ProcessMemory.Access.ALLOWED);
      assertThat(other.read(program.start(), magic, 0, 4)).isEqualTo(4);
      assertThat(magic).containsExactly(0x7f, 'E', 'L', 'F');
      assertThat(CpuClock.nanos(pid)).isPositive();
    } finally {
      cat.destroyForcibly().waitFor();
    }
    assertThat(other.access()).isEqualTo(ProcessMemory.Access.GONE);
    assertThat(CpuClock.nanos(pid)).isEqualTo(CpuClock.GONE);
  }
}
