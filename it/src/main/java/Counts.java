import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;

/**
 * Does things that can be counted.
 *
 * <p>Truth: often and seldom call JVM_ActiveProcessorCount 75 and 25 times, and deep once from
 * under 5,000 frames; pause gives up the CPU 100 times; touch takes a page fault for each of 2,048
 * pages.
 *
 * <p>Usage: {@code java Counts SCRATCH_FILE}. It starts at a byte of input, in a new thread named
 * "counted", says "done", and exits at another.
 */
public class Counts {
  static final int PAGE = 4096;
  static final int PAGES = 2048;

  public static void main(String[] args) throws Exception {
    MappedByteBuffer pages;
    try (RandomAccessFile file = new RandomAccessFile(args[0], "rw")) {
      // Copies on write come a page at a time, whatever the settings for huge pages.
      pages = file.getChannel().map(FileChannel.MapMode.PRIVATE, 0, (long) PAGES * PAGE);
    }
    System.out.println("ready");
    System.in.read();
    Runnable task =
        () -> {
          for (int i = 0; i < 100; i++) {
            if (i % 4 == 0) seldom();
            else often();
            pause();
          }
          touch(pages);
          deep(5000);
          System.out.println("done");
        };
    new Thread(null, task, "counted", 8 << 20).start();
    System.in.read();
  }

  static int often() {
    return Runtime.getRuntime().availableProcessors();
  }

  static int seldom() {
    return Runtime.getRuntime().availableProcessors();
  }

  static int deep(int frames) {
    return frames == 0 ? Runtime.getRuntime().availableProcessors() : deep(frames - 1) + 1;
  }

  static void pause() {
    try {
      Thread.sleep(2);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  static void touch(MappedByteBuffer pages) {
    for (int page = 0; page < PAGES; page++) pages.put(page * PAGE, (byte) 1);
  }
}
