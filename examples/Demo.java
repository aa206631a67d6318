import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;

/**
 * Something to profile: one thread writes access logs, one analyses them and one compresses them.
 *
 * <p>Usage: {@code java examples/Demo.java [SECONDS]}, on Java 11 or later.
 */
public class Demo {
  private static final int BATCH_LINES = 2_000;
  private static final int QUEUED_BATCHES = 4;
  private static final List<String> END = List.of();

  public static void main(String[] args) throws Exception {
    long seconds = args.length > 0 ? Long.parseLong(args[0]) : 5;
    BlockingQueue<List<String>> toAnalyse = new ArrayBlockingQueue<>(QUEUED_BATCHES);
    BlockingQueue<List<String>> toArchive = new ArrayBlockingQueue<>(QUEUED_BATCHES);
    FutureTask<String> report = start("log-analyser", new Analyser(toAnalyse));
    FutureTask<String> archive = start("log-archiver", new Archiver(toArchive));

    Generator generator = new Generator();
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    while (System.nanoTime() - end < 0) {
      List<String> batch = generator.nextBatch();
      toAnalyse.put(batch);
      toArchive.put(batch);
    }
    toAnalyse.put(END);
    toArchive.put(END);
    System.out.print(report.get());
    System.out.print(archive.get());
  }

  private static FutureTask<String> start(String name, Callable<String> work) {
    FutureTask<String> task = new FutureTask<>(work);
    new Thread(task, name).start();
    return task;
  }

  /** Makes up the traffic of a small shop. */
  static final class Generator {
    private static final List<String> PATHS =
        List.of("/products/%d", "/products/%d/reviews", "/users/%d/cart", "/orders/%d");

    private final Random random = new Random(1);
    private Instant now = Instant.parse("2025-01-01T00:00:00Z");

    List<String> nextBatch() {
      List<String> batch = new ArrayList<>();
      while (batch.size() < BATCH_LINES) {
        batch.add(nextLine());
      }
      return batch;
    }

    private String nextLine() {
      now = now.plus(random.nextInt(40), ChronoUnit.MILLIS);
      String path = String.format(PATHS.get(random.nextInt(PATHS.size())), random.nextInt(50_000));
      int status = random.nextInt(100) == 0 ? 500 : 200;
      long millis = Math.round(Math.exp(3 + random.nextGaussian()));
      return "10.0.0."
          + random.nextInt(256)
          + " ["
          + now
          + "] GET "
          + path
          + " "
          + status
          + " "
          + millis
          + "ms";
    }
  }

  /** Finds each route's error count and latency, minute by minute. */
  static final class Analyser implements Callable<String> {
    private static final Pattern LINE =
        Pattern.compile("\\S+ \\[(.+)] GET (\\S+) (\\d{3}) (\\d+)ms");

    private final BlockingQueue<List<String>> batches;
    private final Map<String, Route> routes = new HashMap<>();

    Analyser(BlockingQueue<List<String>> batches) {
      this.batches = batches;
    }

    @Override
    public String call() throws InterruptedException {
      for (List<String> batch = batches.take(); !batch.isEmpty(); batch = batches.take()) {
        batch.forEach(this::analyse);
      }
      StringBuilder report = new StringBuilder();
      new TreeMap<>(routes).forEach((name, route) -> report.append(route.describe(name)));
      return report.toString();
    }

    private void analyse(String line) {
      Matcher fields = LINE.matcher(line);
      if (fields.matches()) {
        Instant minute = Instant.parse(fields.group(1)).truncatedTo(ChronoUnit.MINUTES);
        Route route = routes.computeIfAbsent(routeOf(fields.group(2)), name -> new Route());
        route.add(minute, Integer.parseInt(fields.group(3)), Integer.parseInt(fields.group(4)));
      }
    }

    private static String routeOf(String path) {
      return path.replaceAll("/[0-9]+", "/{id}");
    }
  }

  static final class Route {
    private final List<Integer> latencies = new ArrayList<>();
    private Instant currentMinute = Instant.MIN;
    private long requests;
    private long errors;
    private int worstMedian;

    void add(Instant minute, int status, int millis) {
      if (!minute.equals(currentMinute)) {
        closeMinute();
        currentMinute = minute;
      }
      latencies.add(millis);
      requests++;
      errors += status >= 500 ? 1 : 0;
    }

    private void closeMinute() {
      if (!latencies.isEmpty()) {
        Collections.sort(latencies);
        worstMedian = Math.max(worstMedian, latencies.get(latencies.size() / 2));
        latencies.clear();
      }
    }

    String describe(String name) {
      return String.format(
          Locale.ROOT,
          "%-24s %,9d requests %,7d errors, median at worst %d ms%n",
          name,
          requests,
          errors,
          worstMedian);
    }
  }

  /** Compresses each batch; the work happens in zlib, outside Java. */
  static final class Archiver implements Callable<String> {
    private final BlockingQueue<List<String>> batches;

    Archiver(BlockingQueue<List<String>> batches) {
      this.batches = batches;
    }

    @Override
    public String call() throws InterruptedException, IOException {
      long plain = 0;
      long packed = 0;
      for (List<String> batch = batches.take(); !batch.isEmpty(); batch = batches.take()) {
        byte[] text = String.join("\n", batch).getBytes(UTF_8);
        plain += text.length;
        packed += compress(text).length;
      }
      return String.format(Locale.ROOT, "archived %,d bytes as %,d%n", plain, packed);
    }

    private static byte[] compress(byte[] text) throws IOException {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream gzip = new GZIPOutputStream(packed)) {
        gzip.write(text);
      }
      return packed.toByteArray();
    }
  }
}
