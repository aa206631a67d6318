/**
 * A thread that is not the first writes to the address 0x1234 in C code. The JVM reports that and
 * aborts.
 *
 * <p>Truth: the thread "crasher" is in Crash.run > Crash.poke > Java_Crash_poke > store_at.
 *
 * <p>Usage: java Crash LIBRARY, where the library is built from crash.c.
 */
public class Crash {
  static native int poke(long address);

  static void run() {
    System.out.println(poke(0x1234));
  }

  public static void main(String[] args) throws Exception {
    System.load(args[0]);
    Thread crasher = new Thread(Crash::run, "crasher");
    crasher.start();
    crasher.join();
  }
}
