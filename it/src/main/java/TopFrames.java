import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Keeps one kind of code after another at the top of the stack. Each line of input names a phase,
 * which is announced with "in NAME" and lasts until the next line. The VM is to be told that
 * methods named interpreted* are never compiled, apart* never inlined, and apartBaseline too large
 * for C2.
 *
 * <p>Truth: the main thread is in main > run, and from there by phase in
 *
 * <pre>
 *   interpreter  interpretedLoop > interpretedLeaf
 *   adapter      crossing > interpretedLeaf, by way of an adapter once crossing is compiled
 *   baseline     baseline > apartBaseline
 *   calls        calls > apartTiny
 *   inlining     inlining > Inlined.batch, and on as Inlined says
 *   osr          enteredOnce, which can only be compiled by replacing its frame
 *   vm           askVm > Runtime.freeMemory > JVM_FreeMemory
 *   allocation   allocate > the VM's stub for arrays of several dimensions
 *   jni          jni > Mixed.down, and on as Mixed says
 *   Itable, Vtable, Copy, Clock: stubs > the run method of that class in Stubs
 *   deoptimized  deoptimized > apartVictim > interpretedHold, where apartVictim was compiled on an
 *                assumption that no longer holds
 *   gc           collect > System.gc, while the VM's own thread collects
 * </pre>
 *
 * <p>Usage: {@code java TopFrames LIBRARY}, where the library is built from mixed.c
 */
public class TopFrames {
  static class Base {
    int value() {
      return 1;
    }
  }

  static final class LateOverride extends Base {
    @Override
    int value() {
      return 2;
    }
  }

  static final int CALLS_TO_COMPILE = 50_000;
  static final BlockingQueue<String> PHASES = new LinkedBlockingQueue<>();
  static volatile boolean stay;
  static volatile Object kept = "";
  static long sink = 1;

  static long interpretedLeaf(long x) {
    return x * 31 + 7;
  }

  static void interpretedLoop() {
    while (stay) sink = interpretedLeaf(sink);
  }

  static void crossing() {
    while (stay) sink = interpretedLeaf(sink);
  }

  static long apartBaseline(long x) {
    for (int i = 0; i < 100; i++) x = x * 31 + i;
    return x;
  }

  static void baseline() {
    while (stay) sink = apartBaseline(sink);
  }

  static long apartTiny(long x) {
    return x == 0 ? 1 : x + 2; // Java 8 leaves a small method with no branch to C1.
  }

  static void calls() {
    while (stay) sink = apartTiny(sink);
  }

  static void inlining() {
    while (stay) sink = Inlined.batch(sink | 1);
  }

  static void enteredOnce() {
    while (stay) sink = sink * 31 + 7;
  }

  static void askVm() {
    Runtime runtime = Runtime.getRuntime();
    while (stay) sink += runtime.freeMemory();
  }

  static void allocate() {
    for (int i = 0; stay; i++) kept = new int[i & 1][i & 2];
  }

  static void jni() {
    while (stay) sink = Mixed.down(sink);
  }

  static void stubs(Stubs.Phase phase) {
    while (stay) sink += phase.run((int) sink);
  }

  static void interpretedHold(boolean last) throws ClassNotFoundException {
    if (last) {
      Class.forName("TopFrames$LateOverride");
      System.out.println("in deoptimized");
      while (stay) sink++;
    }
  }

  static int apartVictim(Base base, boolean last) throws ClassNotFoundException {
    interpretedHold(last);
    return base.value();
  }

  static void deoptimized() throws ClassNotFoundException {
    Base base = new Base();
    for (int left = CALLS_TO_COMPILE; left >= 0; left--) sink += apartVictim(base, left == 0);
  }

  static void collect() {
    while (stay) System.gc();
  }

  static void run(String phase) throws ClassNotFoundException {
    if (!phase.equals("deoptimized")) System.out.println("in " + phase);
    if (phase.equals("interpreter")) interpretedLoop();
    if (phase.equals("adapter")) crossing();
    if (phase.equals("baseline")) baseline();
    if (phase.equals("calls")) calls();
    if (phase.equals("inlining")) inlining();
    if (phase.equals("osr")) enteredOnce();
    if (phase.equals("vm")) askVm();
    if (phase.equals("allocation")) allocate();
    if (phase.equals("jni")) jni();
    if (phase.equals("deoptimized")) deoptimized();
    if (phase.equals("gc")) collect();
    for (Stubs.Phase stub : Stubs.PHASES) {
      if (stub.getClass().getSimpleName().equals(phase)) stubs(stub);
    }
  }

  static void readPhases() {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try {
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        stay = false;
        PHASES.add(line);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    System.exit(0);
  }

  public static void main(String[] args) throws Exception {
    System.load(args[0]);
    new Thread(TopFrames::readPhases).start();
    System.out.println("ready");
    while (true) {
      String phase = PHASES.take();
      stay = true;
      run(phase);
    }
  }
}
