/**
 * Java calls C, which calls Java, which calls C again. The library is loaded only after a line has
 * been read from standard input, so a recording can begin before it is there.
 *
 * <p>Truth: after "loaded", the main thread is nearly always in
 *
 * <pre>
 * Mixed.main > Mixed.down > Java_Mixed_down > relay > ... > Mixed.callback > Mixed.spin >
 * Java_Mixed_spin > without_tables > junk_frame_pointer
 * </pre>
 *
 * <p>Usage: java Mixed SECONDS LIBRARY, where the library is built from mixed.c. It exits after
 * "done" and another byte of input.
 */
public class Mixed {
  static volatile long sink;

  static native long down(long x);

  static native long spin(long x);

  static long callback(long x) {
    return spin(x) + 1;
  }

  public static void main(String[] args) throws Exception {
    System.out.println("ready");
    System.in.read();
    System.load(args[1]);
    System.out.println("loaded");
    long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
    while (System.nanoTime() - end < 0) {
      sink = down(sink);
    }
    System.out.println("done");
    System.in.read();
  }
}
