package dev.jfathom;

import static java.util.Objects.requireNonNull;

import dev.jfathom.core.arch.Architecture;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Where to begin a walk: the registers of a thread that was interrupted, as a signal handler gets
 * them or a crash report prints them. Immutable.
 */
public final class Registers {
  private final long pc;
  private final long sp;
  private final long fp;
  private final Map<String, Long> others;

  private Registers(long pc, long sp, long fp, Map<String, Long> others) {
    this.pc = pc;
    this.sp = sp;
    this.fp = fp;
    this.others = others;
  }

  /**
   * Returns the three registers that are enough for nearly every walk.
   *
   * @param pc the address of the next instruction to run; {@code rip} on x86-64
   * @param sp the stack pointer, {@code rsp}
   * @param fp the frame pointer, {@code rbp}, whatever it holds
   */
  public static Registers of(long pc, long sp, long fp) {
    return new Registers(pc, sp, fp, Map.of());
  }

  /**
   * Returns these registers and one more. A thread that was in the interpreter or a stub may need
   * them all, so give what you have.
   *
   * @param name as the CPU's manual has it, such as {@code r13}, in either case
   */
  public Registers with(String name, long value) {
    Map<String, Long> more = new HashMap<>(others);
    more.put(requireNonNull(name).toLowerCase(Locale.ROOT), value);
    return new Registers(pc, sp, fp, Map.copyOf(more));
  }

  @Override
  public String toString() {
    return "pc=0x%x sp=0x%x fp=0x%x".formatted(pc, sp, fp);
  }

  dev.jfathom.core.arch.Registers on(Architecture cpu) {
    var registers = new dev.jfathom.core.arch.Registers(cpu);
    registers.setPc(pc);
    registers.setSp(sp);
    registers.setFp(fp);
    List<String> names = cpu.registerNames();
    others.forEach((name, value) -> {
      if (!names.contains(name)) {
        throw new IllegalArgumentException("the target has no " + name + ", only " + names);
      }
      registers.set(names.indexOf(name), value);
    });
    return registers;
  }
}
