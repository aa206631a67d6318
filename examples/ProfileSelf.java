import dev.jfathom.Format;
import dev.jfathom.Profile;
import dev.jfathom.Recording;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Profiles a piece of its own work, as a benchmark would.
 *
 * <p>Usage: ProfileSelf FILE, such as profile.html
 */
public class ProfileSelf {
  public static void main(String[] args) throws IOException {
    Profile profile;
    try (Recording recording =
        Recording.ofCurrentProcess().interval(Duration.ofMillis(1)).start()) {
      System.out.println("20000! has " + factorial(20_000).bitLength() + " bits");
      profile = recording.stop();
    }
    profile.write(System.out, Format.SUMMARY);
    System.out.println("Wrote " + profile.write(Path.of(args[0])));
  }

  private static BigInteger factorial(int n) {
    BigInteger product = BigInteger.ONE;
    for (int i = 2; i <= n; i++) {
      product = product.multiply(BigInteger.valueOf(i));
    }
    return product;
  }
}
