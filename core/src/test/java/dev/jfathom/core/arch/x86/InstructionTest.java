package dev.jfathom.core.arch.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jfathom.core.memory.ByteMemory;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InstructionTest {
  private static final List<String> REGISTERS =
      List.of(
          "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12",
          "r13", "r14", "r15");

  /** Their first operand is a register that they only read, or that the tracer handles itself. */
  private static final String KEEPS_FIRST_OPERAND =
      "cmp|test|bt|push|pop|call|jmp|i?div|mul|imul|notrack|rdssp.|incssp.|rd[fg]sbase";

  /** The C library has hand-written SSE, AVX and AVX-512 besides all that a compiler emits. */
  @ParameterizedTest
  @CsvSource({"8, /lib/x86_64-linux-gnu/libc.so.6", "4, /usr/i686-linux-gnu/lib/libc.so.6"})
  @Tag("external")
  void agreesWithObjdumpOnLengthsAndDestinationsThroughoutTheCLibrary(int wordSize, Path libc)
      throws Exception {
    boolean present = Files.exists(libc) && Files.exists(Path.of("/usr/bin/objdump"));
    assumeTrue(present || "true".equals(System.getenv("CI")), "needs objdump and " + libc);
    Process objdump =
        new ProcessBuilder("objdump", "-d", "-Mintel", "--insn-width=15", libc.toString()).start();
    Instruction instruction = new Instruction(wordSize);
    List<String> wrong = new ArrayList<>();
    int checked = 0;
    try (BufferedReader lines = objdump.inputReader()) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String[] columns = line.split("\t", -1);
        // objdump joins a wait with the x87 instruction after it.
        if (columns.length == 3 && !columns[1].startsWith("9b ")) {
          checked++;
          byte[] bytes = HexFormat.ofDelimiter(" ").parseHex(columns[1].strip());
          if (!instruction.decode(new ByteMemory(0, bytes), 0)
              || instruction.length != bytes.length
              || !writesItsDestination(instruction, columns[2])) {
            wrong.add(line);
          }
        }
      }
    }
    assertThat(checked).isGreaterThan(100_000);
    assertThat(wrong).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 4})
  void decodesAnyBytesWithoutFailing(int wordSize) {
    Random random = new Random(1);
    Instruction instruction = new Instruction(wordSize);
    byte[] bytes = new byte[15];
    int decoded = 0;
    for (int i = 0; i < 200_000; i++) {
      random.nextBytes(bytes);
      if (instruction.decode(new ByteMemory(0, bytes), 0)) {
        decoded++;
        assertThat(instruction.length).isBetween(1, 15);
        assertThat(WrittenRegisters.by(instruction)).isBetween(0, 0xffff);
      }
    }
    assertThat(decoded).isPositive();
  }

  /** Also: nothing is said to write rsp or rbp unless the disassembly mentions it. */
  private static boolean writesItsDestination(Instruction instruction, String text) {
    String[] words = text.split("[ ,]+", -1);
    int destination = words.length > 1 ? REGISTERS.indexOf(words[1].replaceFirst("^e", "r")) : -1;
    if (words[0].matches(KEEPS_FIRST_OPERAND) || instruction.opcode == 0xff) {
      return true;
    }
    int written = WrittenRegisters.by(instruction);
    return (destination < 0 || (written >> destination & 1) == 1)
        && ((written >> REGISTERS.indexOf("rsp") & 1) == 0 || text.contains("sp"))
        && ((written >> REGISTERS.indexOf("rbp") & 1) == 0 || text.contains("bp"));
  }
}
