import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/**
 * A service that handles 500 requests a second, and catches up when it falls behind.
 *
 * <p>Truth: its work in each second is the same, and in proportion to KEYS.
 *
 * <p>Usage: {@code java Paced KEYS}. It runs until it is killed.
 */
public class Paced {
  static final long PERIOD_NANOS = 2_000_000;
  static final int WARM_UP_REQUESTS = 2000;

  static volatile int sink;

  static Map<String, Integer> index(int keys) {
    Map<String, Integer> index = new TreeMap<>();
    for (int key = 0; key < keys; key++) index.put(Integer.toHexString(key * 0x9e3779b1), key);
    return index;
  }

  static void request(int keys) {
    sink = index(keys).toString().hashCode();
  }

  public static void main(String[] args) {
    int keys = Integer.parseInt(args[0]);
    for (int i = 0; i < WARM_UP_REQUESTS; i++) request(keys);
    System.out.println("ready");
    for (long due = System.nanoTime(); ; due += PERIOD_NANOS) {
      LockSupport.parkNanos(due - System.nanoTime());
      request(keys);
    }
  }
}
