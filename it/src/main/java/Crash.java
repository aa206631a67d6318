/**
 * A thread that is not the first writes to the address 0x1234 in C code. The JVM reports that and
 * aborts.
 *
 * <p>Truth: the thread "crasher" is in Crash.run > Crash.poke > Java_Crash_poke > store_at.
 *
 * <p>Usage: java Crash LIBRARY poke|overflow, where the library is built from crash.c. With
 * overflow, the thread runs out of stack in C code instead, and the kernel ends the process.
 */
public class Crash {
  static native int poke(long address);

  static native int overflow();

  static void run(boolean overflows) {
    System.out.println(overflows ? overflow() : poke(0x1234));
  }

  public static void main(String[] args) throws Exception {
    System.load(args[0]);
    Thread crasher = new Thread(null, () -> run(args[1].equals("overflow")), "crasher", 256 << 10);
    crasher.start();
    crasher.join();
  }
}
