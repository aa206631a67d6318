package dev.jfathom.elf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.arch.arm32.Arm32;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.elf.cfi.EhFrame;
import dev.jfathom.elf.cfi.RuleExecutor;
import dev.jfathom.elf.cfi.UnwindRule;
import dev.jfathom.elf.cfi.UnwindTable;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.MalformedElfException;
import dev.jfathom.elf.symbols.Binaries;
import dev.jfathom.elf.symbols.Binary;
import dev.jfathom.elf.symbols.DebugFiles;
import dev.jfathom.elf.symbols.Symbol;
import dev.jfathom.elf.symbols.Symbols;
import dev.jfathom.elf.testing.Tools;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Three independent descriptions of ARM code must agree on each caller: {@code .debug_frame} at
 * every instruction, the tracer at every instruction, and {@code .ARM.exidx} at every call.
 */
@Tag("external")
class ArmTablesTest {
  private static final Arm32 CPU = Arm32.INSTANCE;
  private static final String TOOLS = "arm-linux-gnueabihf-";
  private static final String RELEASE = ".*\\tadd\\S*\\tsp, .*";
  private static final long SP = 0x100000;
  private static final int STACK_SIZE = 1 << 16;

  private final StackSnapshot snapshot = distinctValues();
  private final List<String> wrong = new ArrayList<>();
  private int traced;
  private int untraced;
  private int calls;

  @ParameterizedTest
  @CsvSource({"-mthumb, -O2, zlib", "-marm, -O2, zstd", "-mthumb, -Os, none"})
  void theTablesAndTheTracerAgree(
      String mode, String level, String compression, @TempDir Path folder) throws Exception {
    String file = folder.resolve("lib.so").toString();
    String stripped = folder.resolve("stripped.so").toString();
    List<String> gcc = new ArrayList<>(List.of(TOOLS + "gcc", mode, level, "-o", file));
    gcc.add("-Wl,--compress-debug-sections=" + compression);
    gcc.addAll(List.of("-g -fexceptions -shared -fPIC -xc -".split(" ")));
    Tools.pipe(Tools.resource("frames.c"), gcc);
    Tools.run(TOOLS + "strip", "--strip-debug", "-o", stripped, file);

    compare(
        ElfFile.map(Path.of(stripped)),
        ElfFile.map(Path.of(file)),
        Tools.run(TOOLS + "objdump", "-d", "--no-show-raw-insn", file));

    assertThat(wrong).isEmpty();
    assertThat(traced).isGreaterThan(150).isGreaterThan(20 * untraced);
    assertThat(calls).isGreaterThan(15);
  }

  private void compare(ElfFile code, ElfFile debugFile, List<String> listing) {
    UnwindTable debugFrame = UnwindTable.of(code, EhFrame.of(code), () -> debugFile);
    UnwindTable index = UnwindTable.of(code, EhFrame.of(code), () -> null);
    Symbols symbols =
        new Symbols(new Binary(debugFile), new DebugFiles(List.of(), "/"), new Binaries());
    Memory memory = memoryOf(code);
    TablelessRules tracer = new TablelessRules(CPU, memory);
    boolean afterRelease = false;
    for (String line : listing) {
      // GCC describes two additions to sp as one.
      boolean isHalfway = afterRelease && line.matches(RELEASE);
      afterRelease = line.matches(RELEASE);
      // Data and padding are never run.
      if (isHalfway || !line.matches(" +\\p{XDigit}+:\t(?!\\.|nop).*")) {
        continue;
      }
      long address = Long.parseLong(line.substring(0, line.indexOf(':')).strip(), 16);
      Symbol function = symbols.at(address);
      if (function == null) {
        continue;
      }
      long pc = address | (function.address() & 1);
      List<Long> truth = callerAt(address, debugFrame);
      check("traced", truth, tracer.at(address, false, function, false), line);
      truth = callerAt(address - 1, debugFrame);
      if (!truth.isEmpty() && address > function.address() && CPU.followsCall(memory, pc)) {
        check("traced from the entry", truth, tracer.at(pc, true, function, false), line);
        check("traced with no symbol", truth, tracer.at(pc, true, null, false), line);
        UnwindRule rule = index.ruleAt(address - 1, CPU);
        calls += rule == null ? 0 : 1;
        if (rule != null && rule.isBasedOn(Arm32.SP) && !execute(rule).equals(truth)) {
          wrong.add("indexed " + function.name() + line);
        }
      }
    }
  }

  /** Rules that start from different registers cannot be compared. */
  private void check(String how, List<Long> truth, CallerRule[] rules, String line) {
    if (!truth.isEmpty() && rules.length == 0) {
      untraced++;
    } else if (!truth.isEmpty() && Expression.base(rules[0].sp()) == Arm32.SP) {
      traced++;
      if (!List.of(evaluate(rules[0].pc()), evaluate(rules[0].sp())).equals(truth)) {
        wrong.add(how + line);
      }
    }
  }

  private List<Long> callerAt(long address, UnwindTable debugFrame) {
    UnwindRule rule = debugFrame.ruleAt(address, CPU);
    return debugFrame.functionStart(address).isEmpty() || !rule.isBasedOn(Arm32.SP)
        ? List.of()
        : execute(rule);
  }

  private List<Long> execute(UnwindRule rule) {
    Registers caller = new Registers(CPU);
    return new RuleExecutor(CPU).execute(rule, snapshot.registers(), snapshot, caller) == null
        ? List.of(caller.pc(), caller.sp())
        : List.of();
  }

  private long evaluate(long expression) {
    long value =
        snapshot.registers().get(Expression.base(expression)) + Expression.offset(expression, 0);
    return Expression.loads(expression) == 0 ? value : snapshot.word(value);
  }

  private static StackSnapshot distinctValues() {
    StackSnapshot snapshot = new StackSnapshot(CPU);
    ByteBuffer stack =
        ByteBuffer.wrap(snapshot.prepareStack(SP, STACK_SIZE)).order(ByteOrder.LITTLE_ENDIAN);
    while (stack.hasRemaining()) {
      stack.putInt(100 + stack.position());
    }
    snapshot.registers().set(Arm32.LR, 1);
    snapshot.registers().setSp(SP);
    return snapshot;
  }

  private static Memory memoryOf(ElfFile elf) {
    return (address, into, offset, length) -> {
      try {
        int count = Math.min(length, elf.from(address).size());
        System.arraycopy(elf.at(address, count).toArray(), 0, into, offset, count);
        return count;
      } catch (MalformedElfException unmapped) {
        return 0;
      }
    };
  }
}
