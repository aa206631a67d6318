import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The clients of a server workload. */
final class Load {
  interface Visit {
    void make(Random random) throws Exception;
  }

  /** With -Dpause=MILLIS, each client rests that long after a visit. */
  private static final long PAUSE_MILLIS = Long.getLong("pause", 0);

  private Load() {}

  /** Says "ready", and has each client repeat a visit until the time is up. */
  static void run(int clients, double seconds, Visit visit)
      throws InterruptedException, ExecutionException {
    long end = System.nanoTime() + (long) (seconds * 1e9);
    List<Callable<Long>> tasks = new ArrayList<>();
    for (int client = 0; client < clients; client++) {
      Random random = new Random(client);
      tasks.add(() -> {
        long visits = 0;
        for (; System.nanoTime() - end < 0; visits++) {
          visit.make(random);
          if (PAUSE_MILLIS > 0) Thread.sleep(PAUSE_MILLIS);
        }
        return visits;
      });
    }
    System.out.println("ready");
    ExecutorService threads = Executors.newFixedThreadPool(clients);
    try {
      for (Future<Long> visits : threads.invokeAll(tasks)) {
        System.out.println("visits " + visits.get());
      }
    } finally {
      threads.shutdown();
    }
  }
}
