import java.io.DataInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/**
 * Spins in a thread and a method whose names would break a careless page, line format or terminal.
 *
 * <p>Usage: {@code java OddNames SECONDS}
 */
public class OddNames extends ClassLoader {
  static final String THREAD = "</script>\"';\n\u001b[2J\ud83d\ude00";

  /**
   * In a class file's UTF-8 this is {@code a"' b}, a newline, a terminal's reset, {@code ls} and
   * U+1F600.
   */
  static final String METHOD_BYTES = "a\"' b\n\u001bcls\u00ed\u00a0\u00bd\u00ed\u00b8\u0080";

  static final String PLACEHOLDER = "sixteenLettersXX";

  public static class Spinner implements Runnable {
    public static volatile long end;

    @Override
    public void run() {
      sixteenLettersXX();
    }

    void sixteenLettersXX() {
      while (System.nanoTime() - end < 0) {}
    }
  }

  /** The compiler allows no such name, so it goes into the class file afterwards. */
  Class<?> renamedSpinner() throws Exception {
    try (InputStream in = OddNames.class.getResourceAsStream("OddNames$Spinner.class")) {
      byte[] bytes = new byte[in.available()];
      new DataInputStream(in).readFully(bytes);
      byte[] renamed =
          new String(bytes, StandardCharsets.ISO_8859_1)
              .replace(PLACEHOLDER, METHOD_BYTES)
              .getBytes(StandardCharsets.ISO_8859_1);
      return defineClass(null, renamed, 0, renamed.length);
    }
  }

  public static void main(String[] args) throws Exception {
    Class<?> spinner = new OddNames().renamedSpinner();
    Thread thread = new Thread((Runnable) spinner.getConstructor().newInstance(), THREAD);
    spinner.getField("end").set(null, System.nanoTime() + (long) (Double.valueOf(args[0]) * 1e9));
    thread.start();
    System.out.println("ready");
  }
}
