package dev.jfathom.it.runtimes;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.AddressSpace;
import dev.jfathom.core.runtime.Detection;
import dev.jfathom.core.runtime.RuntimeInstance;
import dev.jfathom.core.runtime.RuntimeProvider;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.FrameUnwinder;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** All that jfathom needs in order to read the runtime in toyvm.c. */
public final class ToyRuntime implements RuntimeProvider {
  private static final FrameRuntime TOY = new FrameRuntime("Toy", "toy", "", "::");
  private static final int WORD = Long.BYTES;
  private static final int ENTRY_SIZE = 4 * WORD;

  private record Method(long start, long size, long frameBytes, String name) {}

  @Override
  public boolean isLibrary(String fileName) {
    return fileName.equals("libtoyvm.so");
  }

  @Override
  public Detection detect(AddressSpace process) {
    OptionalLong table = process.library().addressOf("toy_methods");
    if (table.isEmpty()) {
      return new Detection.Refused(new SetupException("the toy has no table of methods"));
    }
    MemoryReader memory = new MemoryReader(process.memory(), WORD);
    List<Method> methods = new ArrayList<>();
    for (long at = table.getAsLong(); memory.word(at) != 0; at += ENTRY_SIZE) {
      String name = memory.string(memory.word(at + 3 * WORD), 16);
      methods.add(
          new Method(memory.word(at), memory.word(at + WORD), memory.word(at + 2 * WORD), name));
    }
    return methods.isEmpty() ? new Detection.Starting() : new Detection.Attached(new Toy(methods));
  }

  private record Toy(List<Method> methods) implements RuntimeInstance {
    @Override
    public String description() {
      return "Toy 1.0";
    }

    @Override
    public FrameUnwinder newUnwinder(FrameTable frames, boolean endAtManagedRoot) {
      return new Unwinder(methods, frames);
    }
  }

  private record Unwinder(List<Method> methods, FrameTable frames) implements FrameUnwinder {
    @Override
    public boolean claims(long pc) {
      return methodAt(pc).isPresent();
    }

    @Override
    public StopReason step(Cursor cursor) {
      Method method = methodAt(cursor.instructionAddress()).orElseThrow();
      Routine routine = new Routine("Toy", method.name(), "", "");
      cursor.report(frames.intern(Frame.of(TOY, FrameKind.COMPILED, routine)));
      long offset = cursor.frame().pc() - method.start();
      boolean hasFrame = offset > 0 && offset < method.size() - 1;
      long returnAddressAt = cursor.frame().sp() + (hasFrame ? method.frameBytes() : 0);
      // The toy's code changes no other register.
      cursor.caller().copyFrom(cursor.frame());
      cursor.caller().setPc(cursor.snapshot().word(returnAddressAt));
      cursor.caller().setSp(returnAddressAt + WORD);
      return cursor.snapshot().holds(returnAddressAt) ? null : StopReason.COPY_EXHAUSTED;
    }

    @Override
    public boolean canBeCaller(Registers candidate, StackSnapshot snapshot) {
      return true;
    }

    private Optional<Method> methodAt(long pc) {
      return methods.stream().filter(m -> pc >= m.start() && pc < m.start() + m.size()).findAny();
    }
  }
}
