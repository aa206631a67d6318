package dev.jfathom.core.arch;

import java.util.Arrays;

/** A tracer's registers and stores along its current path, and the paths still to be followed. */
final class TraceState {
  private static final int MAX_STORES = 512;
  private static final int MAX_FORKS = 256;
  private static final int VISITED_SLOTS = 2048;

  private final int registerCount;
  private final long[] registers;

  /**
   * The addresses that this path has stored to. Stores are only appended, so resuming a fork only
   * needs to restore their number.
   */
  private final long[] storeAddresses = new long[MAX_STORES];

  private final long[] storeValues = new long[MAX_STORES];
  private int stores;

  private final long[] forkPcs = new long[MAX_FORKS];
  private final int[] forkStores = new int[MAX_FORKS];
  private final long[] forkRegisters;
  private int forks;

  /**
   * A hash set of the pcs visited. A collision overwrites an entry, which only wastes some of the
   * instruction budget.
   */
  private final long[] visitedPcs = new long[VISITED_SLOTS];

  private final int[] visitedInTrace = new int[VISITED_SLOTS];
  private int trace;

  TraceState(int registerCount) {
    this.registerCount = registerCount;
    registers = new long[registerCount];
    forkRegisters = new long[MAX_FORKS * registerCount];
  }

  /** Starts a trace in which each register's expression is that register's initial value. */
  void reset() {
    Arrays.setAll(registers, Expression::register);
    stores = 0;
    forks = 0;
    trace++;
  }

  long get(int register) {
    return registers[register];
  }

  void set(int register, long value) {
    registers[register] = value;
  }

  /** False if there is no room, after which loads on this path cannot be trusted. */
  boolean store(long address, long value) {
    if (stores == MAX_STORES) {
      return false;
    }
    if (address != Expression.UNKNOWN) {
      storeAddresses[stores] = address;
      storeValues[stores++] = value;
    }
    return true;
  }

  /** Addresses with different bases are assumed not to overlap. */
  long load(long address) {
    for (int i = stores - 1; i >= 0; i--) {
      if (storeAddresses[i] == address) {
        return storeValues[i];
      }
    }
    return Expression.load(address);
  }

  long whereStored(long value) {
    for (int i = 0; i < stores; i++) {
      if (storeValues[i] == value) {
        return storeAddresses[i];
      }
    }
    return Expression.UNKNOWN;
  }

  /** True the first time that this trace comes to a pc. */
  boolean visit(long pc) {
    int slot = (int) pc & (VISITED_SLOTS - 1);
    boolean seen = visitedInTrace[slot] == trace && visitedPcs[slot] == pc;
    visitedInTrace[slot] = trace;
    visitedPcs[slot] = pc;
    return !seen;
  }

  /** Saves the current state, so that the path from this pc can be followed later. */
  void fork(long pc) {
    if (forks < MAX_FORKS) {
      System.arraycopy(registers, 0, forkRegisters, forks * registerCount, registerCount);
      forkStores[forks] = stores;
      forkPcs[forks++] = pc;
    }
  }

  boolean hasFork() {
    return forks > 0;
  }

  /** Restores the state of the latest fork and returns its pc. */
  long resumeFork() {
    forks--;
    System.arraycopy(forkRegisters, forks * registerCount, registers, 0, registerCount);
    stores = forkStores[forks];
    return forkPcs[forks];
  }
}
