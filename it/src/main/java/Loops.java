import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Tight loops of code that is hard to unwind, one after another, each on a thread of its name.
 *
 * <p>Truth: every stack of such a thread starts at Loops$Runner.run and goes on through
 * Loops.runFor.
 *
 * <p>Usage: java Loops SECONDS_EACH LIBRARY LOOP..., where the library is built from loops.c. It
 * starts after a byte has been read from standard input, and exits after "done" and another.
 */
public class Loops {
  interface Loop {
    long step(long x) throws Throwable;
  }

  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failure() {
      super(null, null, false, false);
    }
  }

  static final class Runner extends Thread {
    final double seconds;
    final Loop loop;

    Runner(String name, double seconds, Loop loop) {
      super(name);
      this.seconds = seconds;
      this.loop = loop;
    }

    @Override
    public void run() {
      try {
        runFor(seconds, loop);
      } catch (Throwable e) {
        throw new AssertionError(e);
      }
    }
  }

  static final MethodHandle INCREMENT = find("increment");
  static final MethodHandle DECREMENT = find("decrement");
  static final MutableCallSite SWITCH = new MutableCallSite(INCREMENT);
  static final MethodHandle SWITCHED = SWITCH.dynamicInvoker();

  static volatile long sink;

  static native long callBack(long x);

  /** Has this thread interrupted thousands of times a second, by a handler that spins. */
  static native void startSignals();

  static native void stopSignals();

  static long increment(long x) {
    return x + 1;
  }

  static long decrement(long x) {
    return x - 1;
  }

  static long fibonacci(long n) {
    return n < 2 ? n : increment(fibonacci(decrement(n)) + decrement(fibonacci(n - 2)));
  }

  static long thrower(long depth) {
    try {
      return depth == 0 ? fail() : thrower(depth - 1) + 1;
    } finally {
      sink = depth;
    }
  }

  static long fail() {
    throw new Failure();
  }

  static long catcher(long x) {
    try {
      return thrower(x & 7);
    } catch (Failure expected) {
      return x + 1;
    }
  }

  /** Now and then throws away the compiled code of all the frames that it is called from. */
  static long deoptimizer(long depth, long x) throws Throwable {
    if (depth > 0) {
      return (long) SWITCHED.invokeExact(deoptimizer(depth - 1, x));
    }
    if (x % 200 == 0) {
      SWITCH.setTarget(x % 400 == 0 ? INCREMENT : DECREMENT);
    }
    return x;
  }

  static Loop handles() throws ReflectiveOperationException {
    Method reflected = Loops.class.getDeclaredMethod("increment", long.class);
    MethodHandle[] handles = {INCREMENT, MethodHandles.filterReturnValue(DECREMENT, INCREMENT)};
    return x -> (Long) reflected.invoke(null, (long) handles[(int) x & 1].invokeExact(x));
  }

  static Loop bigNumbers() {
    Random random = new Random(1);
    BigInteger base = new BigInteger(2048, random);
    BigInteger modulus = new BigInteger(1024, random).setBit(0);
    return x ->
        base.multiply(base.add(BigInteger.valueOf(x)))
            .pow(2)
            .shiftLeft(3)
            .modPow(BigInteger.valueOf(65537), modulus)
            .longValue();
  }

  static Loop crypto() throws Exception {
    byte[] data = new byte[512];
    SecretKeySpec key = new SecretKeySpec(new byte[16], "AES");
    Cipher gcm = Cipher.getInstance("AES/GCM/NoPadding");
    Cipher cbc = Cipher.getInstance("AES/CBC/NoPadding");
    cbc.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(new byte[16]));
    MessageDigest[] digests = new MessageDigest[4];
    String[] names = {"MD5", "SHA-1", "SHA-256", "SHA-512"};
    for (int i = 0; i < digests.length; i++) {
      digests[i] = MessageDigest.getInstance(names[i]);
    }
    return x -> {
      byte[] nonce = Arrays.copyOf(BigInteger.valueOf(x).toByteArray(), 12);
      nonce[11] = (byte) x;
      gcm.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, nonce));
      byte[] text = Base64.getEncoder().encode(gcm.doFinal(cbc.update(data)));
      return digests[(int) x & 3].digest(Base64.getDecoder().decode(text))[0];
    };
  }

  /** Foreign needs Java 22. */
  static Loop foreign(String name) throws ReflectiveOperationException {
    return ((LongUnaryOperator) Class.forName("Foreign").getMethod(name).invoke(null))::applyAsLong;
  }

  static Loop loop(String name) throws Exception {
    switch (name) {
      case "jni":
        return Loops::callBack;
      case "exceptions":
        return Loops::catcher;
      case "handles":
        return handles();
      case "numbers":
        return bigNumbers();
      case "crypto":
        return crypto();
      case "recursion":
        return x -> fibonacci(12);
      case "signals":
        return x -> {
          startSignals();
          long result = fibonacci(22);
          stopSignals();
          return result;
        };
      case "deoptimization":
        return x -> deoptimizer(20, x);
      default:
        return foreign(name);
    }
  }

  static void runFor(double seconds, Loop loop) throws Throwable {
    long end = System.nanoTime() + (long) (seconds * 1e9);
    for (long x = 1; x % 16 != 0 || System.nanoTime() - end < 0; x++) {
      sink = loop.step(x);
    }
  }

  static MethodHandle find(String name) {
    try {
      return MethodHandles.lookup()
          .findStatic(Loops.class, name, MethodType.methodType(long.class, long.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  public static void main(String[] args) throws Exception {
    System.load(args[1]);
    System.out.println("ready");
    System.in.read();
    for (String name : Arrays.copyOfRange(args, 2, args.length)) {
      Runner runner = new Runner(name, Double.parseDouble(args[0]), loop(name));
      runner.start();
      runner.join();
    }
    System.out.println("done");
    System.in.read();
  }
}
