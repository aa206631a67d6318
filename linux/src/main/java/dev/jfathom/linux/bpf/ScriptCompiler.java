package dev.jfathom.linux.bpf;

import static dev.jfathom.linux.bpf.Assembler.FRAME;
import static dev.jfathom.linux.bpf.Assembler.R0;
import static dev.jfathom.linux.bpf.Assembler.R1;
import static dev.jfathom.linux.bpf.Assembler.R2;
import static dev.jfathom.linux.bpf.Assembler.R3;
import static dev.jfathom.linux.bpf.Assembler.R6;
import static dev.jfathom.linux.bpf.Assembler.R7;
import static dev.jfathom.linux.bpf.Assembler.R8;

import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.core.walk.SaveCode;
import dev.jfathom.core.walk.SaveScript;
import dev.jfathom.linux.abi.HostAbis;
import dev.jfathom.linux.bpf.Assembler.Helper;
import dev.jfathom.linux.bpf.Assembler.Label;
import dev.jfathom.linux.bpf.Assembler.Operation;
import dev.jfathom.linux.bpf.Assembler.Test;
import dev.jfathom.linux.sys.Errno;
import java.util.function.Consumer;

/**
 * Translates a {@link SaveScript} into a program that follows the {@link StackProgram}. Words live
 * in a map, to which R7 points. The verifier does not track values there, so it checks each step
 * once, and not once for each path that leads to it.
 */
final class ScriptCompiler implements SaveCode {
  private static final int SMALLEST_RECORD = 4096;
  private static final int RECORD_GROWTH = 16;

  // Pointers in the frame. The top word is scratch space.
  private static final int REGISTERS = -16;
  private static final int REMEMBERED = -24;

  private static final int NO_SLOT = -1;

  private final class Value implements Word {
    /** The offset in the map, or {@link #NO_SLOT} for a constant. */
    final int slot;

    final long constant;

    Value(int slot, long constant) {
      this.slot = slot;
      this.constant = constant;
    }

    @Override
    public SaveCode code() {
      return ScriptCompiler.this;
    }

    @Override
    public void set(Word value) {
      if (slot == NO_SLOT) {
        throw new IllegalStateException("a constant cannot be set");
      }
      fetch(R1, value);
      code.store(R7, slot, R1);
    }

    @Override
    public Word apply(Operator operator, Word operand) {
      fetch(R1, this);
      fetch(R2, operand);
      code.combine(Operation.valueOf(operator.name()), R1, R2);
      return keep(R1);
    }

    @Override
    public Word read(int offset, int width) {
      fetch(R3, this);
      code.apply(Operation.ADD, R3, offset);
      int result = newSlot();
      // A failed read clears the bytes that it was asked for.
      code.storeConstant(Long.BYTES, R7, result, 0);
      code.address(R1, R7, result);
      code.set(R2, width);
      code.call(Helper.PROBE_READ_USER);
      return new Value(result, 0);
    }
  }

  private final Assembler code = new Assembler();
  private final CopyMaps maps;
  private final CopyRecords records;
  private final Label end = new Label();
  private final Label noRoom = new Label();
  private boolean saves;
  private int slots;

  private ScriptCompiler(CopyMaps maps) {
    this.maps = maps;
    records = new CopyRecords(code, maps);
  }

  /** The process is identified by {@code firstStack}. In any other, the program exits at once. */
  static BpfObject load(SaveScript script, long firstStack, CopyMaps maps, TaskFields task)
      throws BpfException {
    ScriptCompiler compiler = new ScriptCompiler(maps);
    try {
      compiler.begin(firstStack, task);
      script.write(compiler);
      compiler.finish();
    } catch (IllegalArgumentException tooLarge) {
      throw new BpfException(String.valueOf(tooLarge.getMessage()), Errno.E2BIG);
    }
    return BpfObject.perfEventProgram(compiler.code);
  }

  @Override
  public Word constant(long value) {
    return new Value(NO_SLOT, value);
  }

  @Override
  public Word variable(Word initial) {
    fetch(R1, initial);
    return keep(R1);
  }

  @Override
  public Word register(int number) {
    code.load(R1, FRAME, REGISTERS);
    code.load(R1, R1, HostAbis.own().savedRegisterAt(number));
    return keep(R1);
  }

  @Override
  public Word remembered() {
    code.load(R1, FRAME, REMEMBERED);
    code.load(R1, R1, CopyMaps.REMEMBERED_AT);
    return keep(R1);
  }

  @Override
  public void remember(Word value) {
    fetch(R2, value);
    code.load(R1, FRAME, REMEMBERED);
    code.store(R1, CopyMaps.REMEMBERED_AT, R2);
  }

  @Override
  public void when(Condition condition, Runnable body) {
    Label skip = new Label();
    jumpIf(condition, false, skip);
    int outer = slots;
    body.run();
    slots = outer;
    code.place(skip);
  }

  @Override
  public void repeat(int turns, Consumer<Loop> body) {
    Label after = new Label();
    int outer = slots;
    for (int turn = 0; turn < turns; turn++) {
      body.accept(condition -> jumpIf(condition, true, after));
      slots = outer;
    }
    code.place(after);
  }

  @Override
  public void stopIf(Condition condition) {
    jumpIf(condition, true, end);
  }

  @Override
  public void save(int tag, Word address, Word length, int maxLength) {
    IntArrayList sizes = new IntArrayList();
    for (long size = SMALLEST_RECORD; size < maxLength; size *= RECORD_GROWTH) {
      sizes.add((int) size);
    }
    sizes.add(maxLength);
    saves = true;
    fetch(R8, length);
    code.jumpIf(R8, Test.ABOVE, maxLength, end);
    records.reserve(CopyRecords.SAVED, sizes.toArray(), noRoom);
    code.storeConstant(Integer.BYTES, R6, CopyRecords.TAG_AT, tag);
    fetch(R3, address);
    records.fillAndSubmit(end);
  }

  private void begin(long firstStack, TaskFields task) {
    code.call(Helper.GET_CURRENT_TASK_BTF);
    task.readFirstStack(code, R2, R0);
    code.set(R3, firstStack);
    code.jumpIfRegisters(R2, Test.NOT_EQUAL, R3, end);
    code.move(R1, R0);
    code.call(Helper.TASK_PT_REGS);
    code.store(FRAME, REGISTERS, R0);

    code.call(Helper.GET_CURRENT_PID_TGID);
    code.apply(Operation.AND, R0, CopyMaps.REMEMBERED_WORDS - 1);
    code.apply(Operation.MULTIPLY, R0, Long.BYTES);
    code.mapValue(R1, maps.status);
    code.combine(Operation.ADD, R1, R0);
    code.store(FRAME, REMEMBERED, R1);

    records.findRing(end);
    code.firstEntry(maps.scratch, end);
    code.move(R7, R0);
  }

  private void finish() {
    if (saves) {
      code.jump(end);
      code.place(noRoom);
      records.noteRefusedLength();
    }
    code.place(end);
    code.exit(StackProgram.KEEP);
  }

  private void jumpIf(Condition condition, boolean outcome, Label target) {
    Test test =
        switch (condition.comparison()) {
          case EQUAL -> outcome ? Test.EQUAL : Test.NOT_EQUAL;
          case NOT_EQUAL -> outcome ? Test.NOT_EQUAL : Test.EQUAL;
          case BELOW -> outcome ? Test.BELOW : Test.AT_LEAST;
          case AT_LEAST -> outcome ? Test.AT_LEAST : Test.BELOW;
        };
    fetch(R1, condition.left());
    fetch(R2, condition.right());
    code.jumpIfRegisters(R1, test, R2, target);
  }

  private void fetch(int register, Word word) {
    Value value = (Value) word;
    if (value.slot == NO_SLOT) {
      code.set(register, value.constant);
    } else {
      code.load(register, R7, value.slot);
    }
  }

  private Word keep(int register) {
    int slot = newSlot();
    code.store(R7, slot, register);
    return new Value(slot, 0);
  }

  private int newSlot() {
    if (slots == CopyMaps.SCRATCH_WORDS) {
      throw new IllegalArgumentException("the script has too many words at a time");
    }
    return Long.BYTES * slots++;
  }
}
