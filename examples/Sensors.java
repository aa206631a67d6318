import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * A service that allocates far too much: it checks readings, and exports them as text.
 *
 * <p>Usage: {@code java [-Dfixed=true] examples/Sensors.java}, on Java 17 or later. It ends after
 * ten minutes.
 */
public class Sensors {
  private static final boolean FIXED = Boolean.getBoolean("fixed");
  private static final Pattern NAME = Pattern.compile("[a-z]+-[0-9]+");
  private static final int BATCH_SIZE = 2_000;
  private static final int PAUSE_MILLIS = 50;

  record Reading(String sensor, int value) {}

  static volatile String latestExport = "";

  public static void main(String[] args) throws InterruptedException {
    Random random = new Random(1);
    long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(10);
    while (System.nanoTime() < end) {
      Reading[] readings = read(random);
      latestExport = FIXED ? exportWithBuilder(readings) : export(readings);
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  static Reading[] read(Random random) {
    Reading[] readings = new Reading[BATCH_SIZE];
    for (int i = 0; i < readings.length; i++) {
      readings[i] = new Reading(checked("boiler-" + i), random.nextInt(1000));
    }
    return readings;
  }

  static String checked(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(name);
    }
    return name;
  }

  static String export(Reading[] readings) {
    String text = "";
    for (Reading reading : readings) {
      text += reading.sensor() + " " + reading.value() + "\n";
    }
    return text;
  }

  static String exportWithBuilder(Reading[] readings) {
    StringBuilder text = new StringBuilder();
    for (Reading reading : readings) {
      text.append(reading.sensor()).append(' ').append(reading.value()).append('\n');
    }
    return text.toString();
  }
}
