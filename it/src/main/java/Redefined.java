import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;

/**
 * Redefines two classes of one shape over and over, so that the methods of each come to lie where
 * those of the other were.
 *
 * <p>Truth: Left.left runs only under Redefined.callLeft, and Right.right only under
 * Redefined.callRight.
 *
 * <p>Usage: java -javaagent:JAR Redefined SECONDS, where the jar's manifest names this class as an
 * agent that can redefine classes.
 */
public class Redefined {
  static final class Left {
    static long left(long x) {
      for (int i = 0; i < 200; i++) {
        x = x * x + i;
      }
      return x;
    }
  }

  static final class Right {
    static long right(long x) {
      for (int i = 0; i < 200; i++) {
        x = x * x + i;
      }
      return x;
    }
  }

  static Instrumentation instrumentation;
  static volatile long sink;

  public static void premain(String arguments, Instrumentation given) {
    instrumentation = given;
  }

  static void callLeft() {
    for (int i = 0; i < 3000; i++) {
      sink = Left.left(i);
    }
  }

  static void callRight() {
    for (int i = 0; i < 3000; i++) {
      sink = Right.right(i);
    }
  }

  static ClassDefinition definition(Class<?> type) throws IOException {
    try (InputStream in = Redefined.class.getResourceAsStream(type.getName() + ".class")) {
      byte[] bytes = new byte[in.available()];
      new DataInputStream(in).readFully(bytes);
      return new ClassDefinition(type, bytes);
    }
  }

  public static void main(String[] args) throws Exception {
    ClassDefinition[] definitions = {definition(Left.class), definition(Right.class)};
    System.out.println("ready");
    long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
    for (int round = 0; System.nanoTime() - end < 0; round++) {
      callLeft();
      callRight();
      instrumentation.redefineClasses(definitions[round % 3 % 2]);
      if (round % 5 == 0) {
        System.gc();
      }
    }
  }
}
