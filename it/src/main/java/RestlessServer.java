import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;

/**
 * WebServer, with all that makes a profiler's tables grow. Beside the requests it runs jobs, each
 * in a new thread. A job defines a class with a new name, runs it, makes a hidden class, allocates
 * and takes a lock that others want. The classes are unloaded soon after.
 *
 * <p>Usage: {@code java RestlessServer SECONDS JOBS_A_SECOND}
 */
public class RestlessServer {
  static final int JOBS_BETWEEN_COLLECTIONS = 500;
  static final Object LOCK = new Object();
  static int jobs;
  static volatile Object sink;

  static void job(int number) throws Throwable {
    LongUnaryOperator plugin = Churn.define(number);
    for (int i = 1; i <= 400; i++) sink = plugin.applyAsLong(i);
    // A handle that is called often gets a hidden class of its own.
    MethodHandle handle =
        MethodHandles.publicLookup()
            .findVirtual(
                plugin.getClass(), "applyAsLong", MethodType.methodType(long.class, long.class))
            .bindTo(plugin);
    for (int i = 1; i <= 200; i++) sink = (long) handle.invokeExact((long) i);
    // Each array class has a name that no earlier allocation had.
    sink = Array.newInstance(plugin.getClass(), 100_000);
    synchronized (LOCK) {
      if (number % 10 == 0) Thread.sleep(40);
    }
  }

  static void startJob() {
    int number = jobs++;
    Runnable job =
        () -> {
          try {
            job(number);
          } catch (Throwable failure) {
            failure.printStackTrace();
            System.exit(1);
          }
        };
    new Thread(job, "job-" + number).start();
    if (number % JOBS_BETWEEN_COLLECTIONS == 0) System.gc();
  }

  public static void main(String[] args) throws Exception {
    long period = TimeUnit.SECONDS.toNanos(1) / Integer.parseInt(args[1]);
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    Future<?> jobsToCome =
        timer.scheduleWithFixedDelay(RestlessServer::startJob, 0, period, TimeUnit.NANOSECONDS);
    try {
      WebServer.main(new String[] {args[0]});
    } finally {
      jobsToCome.cancel(false);
      timer.shutdown();
    }
  }
}
