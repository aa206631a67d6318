import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;

/**
 * Repeats one computation under a hail of signals, in short bursts, and checks its result.
 *
 * <p>Truth: every burst gives the same result, and no signal is lost. Each byte of input is
 * answered after the next burst, with a line such as "7: wrong 0, lost 0, flag false", where the
 * flag is DebugNonSafepoints. A 'w' makes it work from then on, and any other byte rest.
 *
 * <p>Usage: java -XX:+UnlockDiagnosticVMOptions Steady LIBRARY. It exits at the end of the input.
 */
public class Steady {
  static final long REST_NANOS = 4_000_000;

  static native long mixUnderSignals(long seed);

  static native long lostSignals();

  static long burst() {
    long hash = 1;
    double sum = 0;
    for (int i = 1; i <= 5000; i++) {
      hash = hash * 6364136223846793005L + i;
      sum += Math.sqrt((double) (hash >>> 11));
    }
    return mixUnderSignals(hash ^ Double.doubleToLongBits(sum));
  }

  public static void main(String[] args) throws Exception {
    System.load(args[0]);
    HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    long expected = burst();
    int wrong = 0;
    System.out.println("ready");
    for (int order, answers = 1; (order = System.in.read()) >= 0; answers++) {
      wrong += burst() == expected ? 0 : 1;
      String flag = vm.getVMOption("DebugNonSafepoints").getValue();
      System.out.println(
          answers + ": wrong " + wrong + ", lost " + lostSignals() + ", flag " + flag);
      while (order == 'w' && System.in.available() == 0) {
        wrong += burst() == expected ? 0 : 1;
        LockSupport.parkNanos(REST_NANOS);
      }
    }
  }
}
