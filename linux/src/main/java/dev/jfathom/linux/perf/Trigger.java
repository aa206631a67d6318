package dev.jfathom.linux.perf;

/**
 * What makes the kernel take a sample.
 *
 * @param config which event of that type, by perf's numbers; for a breakpoint, the address of code
 * @param period how many occurrences give one sample
 */
public record Trigger(Type type, long config, long period) {
  /** How many breakpoints a thread can have: x86-64 has four, and Arm servers at least as many. */
  public static final int MAX_BREAKPOINTS = 4;

  /** enum perf_type_id */
  public enum Type {
    HARDWARE(0),
    SOFTWARE(1),
    CACHE(3),
    BREAKPOINT(5);

    final int number;

    Type(int number) {
      this.number = number;
    }
  }

  /** Samples each time that the instruction is about to run. It changes no code. */
  public static Trigger breakpoint(long address) {
    return new Trigger(Type.BREAKPOINT, address, 1);
  }
}
