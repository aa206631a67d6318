import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * A server that stalls while it uses no CPU. Its customers and the bank that it asks for exchange
 * rates run in the same process, and all of them talk over loopback.
 *
 * <p>Usage: {@code java examples/Shop.java}, on Java 17 or later. It ends after ten minutes.
 */
public class Shop {
  private static final int WORKERS = 8;
  private static final Duration BANK_DELAY = Duration.ofSeconds(4);
  private static final Duration THINKING = Duration.ofMillis(100);

  /** Keeps the exchange rate for a second. */
  static class Rates {
    private final URI bank;
    private double rate;
    private Instant expiry = Instant.MIN;

    Rates(URI bank) {
      this.bank = bank;
    }

    synchronized double current() throws IOException {
      if (Instant.now().isAfter(expiry)) {
        rate = Double.parseDouble(get(bank));
        expiry = Instant.now().plusSeconds(1);
      }
      return rate;
    }
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    Rates rates = new Rates(serve("bank", Shop::quoteSlowly));
    URI shop = serve("shop", () -> "%.2f".formatted(19.99 * rates.current()));
    for (int i = 1; i <= WORKERS; i++) {
      new Thread(() -> browse(shop), "customer-" + i).start();
    }
    TimeUnit.MINUTES.sleep(10);
    System.exit(0);
  }

  interface Page {
    String render() throws IOException;
  }

  static URI serve(String name, Page page) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", exchange -> respond(exchange, page));
    AtomicInteger count = new AtomicInteger();
    ThreadFactory workers = task -> new Thread(task, name + "-" + count.incrementAndGet());
    server.setExecutor(Executors.newFixedThreadPool(WORKERS, workers));
    server.start();
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
  }

  static void respond(HttpExchange exchange, Page page) throws IOException {
    try (exchange) {
      byte[] body = page.render().getBytes(UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  static String quoteSlowly() {
    LockSupport.parkNanos(BANK_DELAY.toNanos());
    return "1.08";
  }

  static void browse(URI shop) {
    try {
      while (true) {
        Instant start = Instant.now();
        get(shop);
        long millis = Duration.between(start, Instant.now()).toMillis();
        if (millis > 1000) {
          System.out.println("A page took " + millis + " ms");
        }
        Thread.sleep(THINKING.toMillis());
      }
    } catch (IOException | InterruptedException e) {
      System.err.println("A customer gave up: " + e);
    }
  }

  static String get(URI uri) throws IOException {
    try (InputStream in = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
