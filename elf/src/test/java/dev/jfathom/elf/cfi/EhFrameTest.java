package dev.jfathom.elf.cfi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.aarch64.Aarch64;
import dev.jfathom.core.arch.i386.I386;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares every row of a file's table with readelf's. */
@Tag("external")
class EhFrameTest {
  private static final List<String> REGISTERS_64 =
      List.of("rax rdx rcx rbx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15 ra".split(" ", -1));
  private static final List<String> REGISTERS_32 =
      List.of("eax ecx edx ebx esp ebp esi edi ra".split(" ", -1));

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"libc.so.6", "libstdc++.so.6"})
  void agreesOnSystemLibraries(String name) throws Exception {
    assertThat(compare(Tools.systemLibrary(name))).isGreaterThan(10_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-m64", "-m32", "-Wl,--no-eh-frame-hdr"})
  void agreesOnBothClassesAndWithoutAHeader(String flag) throws Exception {
    Path file =
        Tools.library(directory.resolve("lib.so"), Tools.resource("library.c"), "-nostdlib", flag);

    assertThat(compare(file)).isGreaterThan(10);
  }

  @Test
  void agreesOnRareInstructions() throws Exception {
    Path file =
        Tools.library(
            directory.resolve("lib.so"), Tools.resource("opcodes.s"), "-nostdlib", "-xassembler");

    assertThat(compare(file)).isGreaterThanOrEqualTo(7);
  }

  /** Given as bytes, since only the newest assemblers know the instructions for PAuth_LR. */
  @ParameterizedTest
  @ValueSource(strings = {"0x2d", "0x2c", "0x2b, 2, 0x7f"})
  void theSigningOfAReturnAddressChangesNoRule(String instruction) throws Exception {
    String source =
        """
        signs: .cfi_startproc
          paciasp
          .cfi_escape %s
          stp x29, x30, [sp, -32]!
          .cfi_def_cfa_offset 32
          .cfi_offset x30, -24
        inside: ret
          .cfi_endproc
        """
            .formatted(instruction);
    Path file = directory.resolve("lib.so");
    Tools.pipe(
        source,
        List.of("aarch64-linux-gnu-gcc", "-shared", "-nostdlib", "-o" + file, "-xassembler", "-"));

    UnwindRule rule =
        EhFrame.of(ElfFile.map(file)).ruleAt(Tools.symbols(file).get("inside"), Aarch64.INSTANCE);

    assertThat(rule).isNotNull();
    assertThat(rule.cfa.offset()).isEqualTo(32);
    assertThat(rule.returnAddress).isEqualTo(Recovery.storedAtCfa(-24));
  }

  @Test
  void codeBetweenEntriesHasNoRule() throws Exception {
    Path file = Tools.library(directory.resolve("lib.so"), Tools.resource("library.c"));
    EhFrame frames = EhFrame.of(ElfFile.map(file));

    assertThat(frames.ruleAt(Tools.symbols(file).get("outer"), X86_64.INSTANCE)).isNull();
    assertThat(frames.ruleAt(0, X86_64.INSTANCE)).isNull();
  }

  /** Returns how many rows there were. */
  private static int compare(Path file) throws Exception {
    ElfFile elf = ElfFile.map(file);
    boolean wide = elf.wordSize() == Long.BYTES;
    Architecture architecture = wide ? X86_64.INSTANCE : I386.INSTANCE;
    List<String> registers = wide ? REGISTERS_64 : REGISTERS_32;
    EhFrame frames = EhFrame.of(elf);
    String[] columns = {};
    long end = 0;
    int rows = 0;
    for (String line :
        Tools.run("readelf", "--debug-dump=frames-interp,no-follow-links", file.toString())) {
      // A register is printed by number and then by name, as "r1 (rdx)".
      String[] cells = line.replaceAll(" \\(\\w+\\)", "").trim().split(" +", -1);
      if (line.contains(" CIE") || line.contains(" FDE ") || line.contains("terminator")) {
        end = line.contains("..") ? Long.parseLong(line.replaceAll(".*\\.\\.", ""), 16) : 0;
      } else if (cells[0].equals("LOC")) {
        columns = cells;
      } else if (end != 0 && !line.isBlank() && Long.parseLong(cells[0], 16) < end) {
        UnwindRule rule = frames.ruleAt(Long.parseLong(cells[0], 16), architecture);
        assertThat(rule).as(line).isNotNull();
        assertThat(describe(rule, columns, cells, registers)).isEqualTo(cells);
        rows++;
      }
    }
    return rows;
  }

  /** The row with its cells replaced by ours, except those of registers that are not tracked. */
  private static String[] describe(
      UnwindRule rule, String[] columns, String[] row, List<String> registers) {
    String[] cells = row.clone();
    cells[1] =
        rule.cfa.expression() != null
            ? "exp"
            : registers.get(rule.cfa.base()) + signed(rule.cfa.offset());
    for (int i = 2; i < columns.length; i++) {
      int register = registers.indexOf(columns[i]);
      if (register >= 0) {
        Recovery recovery = columns[i].equals("ra") ? rule.returnAddress : Recovery.UNDEFINED;
        for (UnwindRule.Restore restore : rule.restores) {
          recovery = restore.register() == register ? restore.recovery() : recovery;
        }
        cells[i] = describe(recovery, register);
      }
    }
    return cells;
  }

  private static String describe(Recovery recovery, int register) {
    return switch (recovery.base()) {
      case Recovery.NOTHING -> "u";
      case Recovery.CFA -> (recovery.stored() ? "c" : "v") + signed(recovery.offset());
      case Recovery.EXPRESSION -> recovery.stored() ? "exp" : "vexp";
      default -> recovery.base() == register ? "s" : "r" + recovery.base();
    };
  }

  private static String signed(long offset) {
    return (offset < 0 ? "" : "+") + offset;
  }
}
