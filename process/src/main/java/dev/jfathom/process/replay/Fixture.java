package dev.jfathom.process.replay;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.walk.StackSnapshot;
import java.util.Arrays;

/** One sample, and all that a walk of it reads. */
public final class Fixture {
  final String name;
  final Registers registers;
  final Registers landmark;
  final long stackStart;
  final byte[] stack;
  final byte[] saved;
  private final MemoryExcerpt memory;
  private final CodeExcerpt code;

  Fixture(
      String name,
      Registers registers,
      Registers landmark,
      long stackStart,
      byte[] stack,
      byte[] saved,
      MemoryExcerpt memory,
      CodeExcerpt code) {
    this.name = name;
    this.registers = new Registers(registers.architecture());
    this.registers.copyFrom(registers);
    this.landmark = new Registers(registers.architecture());
    if (landmark.architecture().equals(registers.architecture())) {
      this.landmark.copyFrom(landmark);
    }
    this.stackStart = stackStart;
    this.stack = stack;
    this.saved = saved;
    this.memory = memory;
    this.code = code;
  }

  /** Copies a snapshot. The memory and code that a walk reads are added later. */
  static Fixture of(String name, StackSnapshot snapshot) {
    return new Fixture(
        name,
        snapshot.registers(),
        snapshot.landmark(),
        snapshot.stackStart(),
        Arrays.copyOf(snapshot.stackBytes(), snapshot.stackLength()),
        Arrays.copyOf(snapshot.saved().bytes(), snapshot.saved().size()),
        new MemoryExcerpt(),
        new CodeExcerpt());
  }

  public String name() {
    return name;
  }

  public Architecture architecture() {
    return registers.architecture();
  }

  public MemoryExcerpt memory() {
    return memory;
  }

  public CodeExcerpt code() {
    return code;
  }

  public int stackLength() {
    return stack.length;
  }

  /** A new copy, which the caller may change. */
  public StackSnapshot snapshot() {
    StackSnapshot snapshot = new StackSnapshot(architecture());
    snapshot.registers().copyFrom(registers);
    snapshot.landmark().copyFrom(landmark);
    System.arraycopy(stack, 0, snapshot.prepareStack(stackStart, stack.length), 0, stack.length);
    snapshot.saved().restore(saved, 0, saved.length);
    return snapshot;
  }

  /** A copy of this fixture with only the innermost bytes of the stack. */
  public Fixture cutTo(int stackLength) {
    return new Fixture(
        name,
        registers,
        landmark,
        stackStart,
        Arrays.copyOf(stack, stackLength),
        saved,
        memory,
        code);
  }

  @Override
  public String toString() {
    return name;
  }
}
