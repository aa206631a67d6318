import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/**
 * A light service, to be put where it is hard to reach. It needs only java.base and this one class.
 *
 * <p>Truth: three threads, whose names the kernel cannot tell apart, each work for 1 ms in 6. The
 * one that "hashes" is in Tenant.hashes, in Java code; the one that "asks" is in Tenant.asks,
 * mostly in the VM; the one that "reads" is in Tenant.reads, mostly in the kernel. The main thread
 * waits in Tenant.main.
 *
 * <p>None allocates, since threads lose their Java names while a collection moves objects.
 *
 * <p>Usage: java Tenant [IDLE_THREADS]. It exits when its input ends.
 */
public class Tenant {
  static final long WORK_NANOS = 1_000_000;
  static final long REST_NANOS = 5_000_000;
  static final CountDownLatch WORKING = new CountDownLatch(3);

  static volatile long sink;

  static void hashes() {
    inBursts(() -> {
      long hash = sink;
      for (int i = 0; i < 10_000; i++) hash = hash * 31 + (hash >>> 7);
      sink = hash;
    });
  }

  static void asks() {
    inBursts(() -> {
      for (int i = 0; i < 100; i++) sink = Thread.holdsLock(WORKING) ? 1 : 0;
    });
  }

  static void reads() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
    try (FileChannel zeros = new FileInputStream("/dev/zero").getChannel()) {
      inBursts(() -> fill(buffer, zeros));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void fill(ByteBuffer buffer, FileChannel from) {
    try {
      buffer.clear();
      from.read(buffer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void inBursts(Runnable step) {
    step.run();
    WORKING.countDown();
    while (true) {
      long end = System.nanoTime() + WORK_NANOS;
      while (System.nanoTime() - end < 0) step.run();
      LockSupport.parkNanos(REST_NANOS);
    }
  }

  static void start(String name, Runnable body) {
    Thread thread = new Thread(null, body, name, 256 << 10);
    thread.setDaemon(true);
    thread.start();
  }

  /** Each new thread starts others, since Thread.start blocks until the thread has had a CPU. */
  static void startIdle(int count, CountDownLatch idling) {
    if (count > 0) start("idle", () -> idle(count - 1, idling));
  }

  static void idle(int others, CountDownLatch idling) {
    startIdle(others / 2, idling);
    startIdle(others - others / 2, idling);
    idling.countDown();
    while (true) LockSupport.park();
  }

  public static void main(String[] args) throws Exception {
    CountDownLatch idling = new CountDownLatch(args.length > 0 ? Integer.parseInt(args[0]) : 0);
    startIdle((int) idling.getCount(), idling);
    idling.await();
    start("the tenant's thread that hashes", Tenant::hashes);
    start("the tenant's thread that asks", Tenant::asks);
    start("the tenant's thread that reads", Tenant::reads);
    WORKING.await();
    System.out.println("ready");
    while (System.in.read() >= 0) {}
  }
}
