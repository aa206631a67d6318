package dev.jfathom.elf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.core.walk.Walker;
import dev.jfathom.elf.loaded.NativeCode;
import dev.jfathom.elf.symbols.Binaries;
import dev.jfathom.elf.testing.Tools;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A running {@code stepped.c}, and a walker for the snapshots that it takes of itself. */
final class SteppedProgram implements AutoCloseable {
  /** Frames are innermost first. */
  record Walk(List<Frame> frames, StopReason reason, boolean guessed) {
    /** The names, with its library standing in for a frame that has none. */
    List<String> names() {
      return frames.stream()
          .map(Frame::routine)
          .map(routine -> routine.name().isEmpty() ? routine.owner() : routine.name())
          .toList();
    }

    /** The names from the innermost frame down to {@code main}. */
    String aboveMain() {
      return String.join(" ", names().subList(0, names().indexOf("main") + 1));
    }
  }

  final NativeCode code;
  final Walker walker;
  private final Process process;
  private final DataInputStream output;
  private final LiveProcess live;
  private final FrameTable frames = new FrameTable();

  SteppedProgram(Path program, Function<Mapping, List<Path>> candidates) throws IOException {
    process = new ProcessBuilder(program.toString()).start();
    output = new DataInputStream(process.getInputStream());
    readSnapshots(); // none, once the program is in main
    live = new LiveProcess(process.pid(), candidates);
    code = new NativeCode(X86_64.INSTANCE, live, live, new Binaries());
    walker = new Walker(X86_64.INSTANCE, frames, List.of(new NativeUnwinder(code, frames)));
  }

  static Path build(Path output, String... flags) throws Exception {
    return Tools.gcc(output, Tools.resource("stepped.c"), flags);
  }

  /** A snapshot of every instruction of a scenario. */
  List<StackSnapshot> step(String scenario) throws IOException {
    List<StackSnapshot> snapshots = stepUnseen(scenario);
    code.refresh();
    return snapshots;
  }

  /** Does not refresh the mappings afterwards. */
  List<StackSnapshot> stepUnseen(String scenario) throws IOException {
    process.getOutputStream().write((scenario + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    return readSnapshots();
  }

  List<Walk> walkEveryInstruction(String scenario) throws IOException {
    return step(scenario).stream().map(this::walk).toList();
  }

  Walk walk(StackSnapshot snapshot) {
    WalkedStack stack = walker.walk(snapshot);
    List<Frame> found =
        IntStream.range(0, stack.depth()).mapToObj(i -> frames.get(stack.frame(i))).toList();
    return new Walk(found, stack.stopReason(), stack.guessed());
  }

  void exit() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() throws IOException {
    exit();
    live.close();
  }

  private List<StackSnapshot> readSnapshots() throws IOException {
    int registers = X86_64.INSTANCE.registerCount();
    List<StackSnapshot> snapshots = new ArrayList<>();
    byte[] header = new byte[(registers + 1) * Long.BYTES];
    while (true) {
      output.readFully(header);
      int length = (int) Bytes.s64(header, registers * Long.BYTES);
      if (length == 0) {
        return snapshots;
      }
      StackSnapshot snapshot = new StackSnapshot(X86_64.INSTANCE);
      for (int register = 0; register < registers; register++) {
        snapshot.registers().set(register, Bytes.s64(header, register * Long.BYTES));
      }
      output.readFully(snapshot.prepareStack(snapshot.registers().sp(), length), 0, length);
      snapshots.add(snapshot);
    }
  }
}
