import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.TreeMap;

/**
 * A batch job that is slower than it looks: it drops repeated orders, and adds up the others.
 *
 * <p>Usage: {@code java [-Dfixed=true] examples/Orders.java}, on Java 17 or later.
 */
public class Orders {
  private static final boolean FIXED = Boolean.getBoolean("fixed");
  private static final int BATCHES = 40;
  private static final int BATCH_SIZE = 10_000;

  record Order(String id, String customer, long cents) {}

  public static void main(String[] args) {
    long start = System.nanoTime();
    Random random = new Random(1);
    TreeMap<String, Long> totals = new TreeMap<>();
    for (int batch = 0; batch < BATCHES; batch++) {
      for (Order order : withoutRepeats(parse(download(random)))) {
        totals.merge(order.customer(), order.cents(), Long::sum);
      }
    }
    long millis = (System.nanoTime() - start) / 1_000_000;
    System.out.println(totals.size() + " customers in " + millis + " ms");
  }

  static List<String> download(Random random) {
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < BATCH_SIZE; i++) {
      int id = 100_000 + random.nextInt(BATCH_SIZE / 2);
      lines.add("A" + id + ",Customer " + id % 500 + "," + id % 9_000);
    }
    return lines;
  }

  static List<Order> parse(List<String> lines) {
    List<Order> orders = new ArrayList<>();
    for (String line : lines) {
      String[] fields = line.split(",", -1);
      String customer = fields[1].toLowerCase(Locale.ROOT);
      orders.add(new Order(fields[0], customer, Long.parseLong(fields[2])));
    }
    return orders;
  }

  static List<Order> withoutRepeats(List<Order> orders) {
    Collection<String> seen = FIXED ? new HashSet<>() : new ArrayList<>();
    List<Order> kept = new ArrayList<>();
    for (Order order : orders) {
      if (!seen.contains(order.id())) {
        seen.add(order.id());
        kept.add(order);
      }
    }
    return kept;
  }
}
