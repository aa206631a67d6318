package dev.jfathom.core.arch.arm32;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.arm32.Instruction.Add;
import dev.jfathom.core.arch.arm32.Instruction.Branch;
import dev.jfathom.core.arch.arm32.Instruction.Call;
import dev.jfathom.core.arch.arm32.Instruction.Transfer;
import dev.jfathom.core.memory.ByteMemory;
import dev.jfathom.core.memory.Memory;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstructionTest {
  private static final Path OBJDUMP = Path.of("/usr/bin/arm-linux-gnueabihf-objdump");
  private static final int SIZE = 60_000;
  private static final List<String> NAMES = Arm32.INSTANCE.registerNames();
  private static final Pattern REGISTER = Pattern.compile("\\b(r\\d+|sp|lr|pc)\\b");

  /** What compilers emit, without the condition and the width. */
  private static final Pattern MNEMONIC =
      Pattern.compile(
          "(push|pop|(?:ld|st)m(?:ia|db|ib|da)?|(?:ld|st)r(?:d|s?[bh])?|bl?x?|cbn?z|cm[pn]|tst|teq"
              + "|(?:add|sub|mov)[ws]?|(?:and|orr|eor|bic|mvn|rsb|adc|sbc|ls[lr]|asr|mul|mla)s?"
              + "|movt|[su]mull|[su]xt[bh]|[su]bfx|bfi|clz|rev)"
              + "(?:eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le|al)?(?:\\.[nw])?");

  /** Most uses of the pc, a rotation that is spelled out, and a comparison that sets no flags. */
  private static final Pattern ODD =
      Pattern.compile("pc(?!})|#\\d+, \\d|\\t\\w[13][0246]\\w{5} \\t(cm|tst|teq)");

  private static final Pattern ADDRESSING =
      Pattern.compile("\\[\\w+(?:, #(-?\\d+))?](!?)(?:, #(-?\\d+))?$");

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("external")
  void agreesWithObjdumpOnRandomInstructions(boolean thumb, @TempDir Path folder)
      throws IOException {
    assumeTrue(Files.exists(OBJDUMP) || "true".equals(System.getenv("CI")), "needs " + OBJDUMP);
    byte[] bytes = randomBytes();
    Memory code = new ByteMemory(0, bytes);
    Process objdump =
        new ProcessBuilder(
                OBJDUMP.toString(),
                "-D",
                "-bbinary",
                "-marmv7",
                "-Mreg-names-std" + (thumb ? ",force-thumb" : ""),
                Files.write(folder.resolve("code"), bytes).toString())
            .start();
    List<String> wrong = new ArrayList<>();
    int checked = 0;
    try (BufferedReader lines = objdump.inputReader()) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String[] columns = line.split("\t", -1);
        Matcher mnemonic = MNEMONIC.matcher(columns.length < 4 ? "" : columns[2]);
        if (mnemonic.matches() && !line.contains("<") && !ODD.matcher(line).find()) {
          checked++;
          long address = Long.parseLong(columns[0].replace(":", "").strip(), 16);
          Instruction found =
              thumb ? ThumbEncoding.decode(code, address) : ArmEncoding.decode(code, address);
          if (!(found instanceof Instruction.Trap && mnemonic.group(1).matches("ldrd|strd"))
              && !agrees(found, address, mnemonic.group(1), columns[3])) {
            wrong.add(line + " as " + found);
          }
        }
      }
    }
    assertThat(checked).isGreaterThan(SIZE / 20);
    assertThat(wrong).isEmpty();
  }

  @Test
  void tracesAnyBytesToAnEnd() {
    Memory code = new ByteMemory(0, randomBytes());
    CodeTracer tracer = Arm32.INSTANCE.newTracer();
    int returns = 0;
    for (long pc = 0; pc < 20_000; pc += 7) {
      tracer.start(code, pc, 0, SIZE, 100);
      for (var event = tracer.next(); event != CodeTracer.Event.END; event = tracer.next()) {
        returns += event == CodeTracer.Event.RETURN ? 1 : 0;
      }
    }
    assertThat(returns).isPositive();
  }

  private static byte[] randomBytes() {
    byte[] bytes = new byte[SIZE];
    new Random(1).nextBytes(bytes);
    return bytes;
  }

  private static boolean agrees(Instruction found, long address, String name, String operands) {
    if (name.matches("blx?")) {
      return found instanceof Call;
    }
    if (name.matches("b|cbn?z")) {
      return found instanceof Branch branch
          && (int) (address + branch.distance())
              == (int) Long.parseLong(operands.replaceAll(".*0x", ""), 16);
    }
    List<Integer> named =
        REGISTER.matcher(operands).results().map(r -> NAMES.indexOf(r.group())).toList();
    if (name.matches("(ld|st)r.*")) {
      return agreesOnTransfer(found, name, operands, named);
    }
    if (name.matches("push|pop|(ld|st)m.*")) {
      return agreesOnMultiple(found, name, operands, named);
    }
    if (name.matches("(add|sub)[ws]?") && operands.matches("(\\w+, ){1,2}#-?\\d+")) {
      int amount = (int) Long.parseLong(operands.replaceAll(".*#", ""));
      return found.equals(
          new Add(named.getFirst(), named.getLast(), name.startsWith("add") ? amount : -amount));
    }
    if (found instanceof Add move && (move.addend() != 0 || move.source() != named.getLast())) {
      return false;
    }
    return found.written()
        == switch (name) {
          case "cmp", "cmn", "tst", "teq" -> 0;
          case "bx" -> 1 << Arm32.PC;
          case "smull", "umull" -> 1 << named.get(0) | 1 << named.get(1);
          default -> 1 << named.getFirst();
        };
  }

  private static boolean agreesOnTransfer(
      Instruction found, String name, String operands, List<Integer> named) {
    int base = NAMES.indexOf(operands.replaceAll(".*\\[(\\w+).*", "$1"));
    Matcher addressing = ADDRESSING.matcher(operands);
    if (!name.matches("(ld|st)rd?") || !addressing.find()) {
      int expected =
          (name.startsWith("ld") ? 1 << named.getFirst() : 0)
              | (operands.endsWith("]") ? 0 : 1 << base);
      return name.equals("ldrd")
          ? (found.written() & expected) == expected
          : found.written() == expected;
    }
    int before = addressing.group(1) == null ? 0 : Integer.parseInt(addressing.group(1));
    int after = addressing.group(3) == null ? 0 : Integer.parseInt(addressing.group(3));
    return found instanceof Transfer transfer
        && transfer.registers().getFirst().equals(named.getFirst())
        && transfer.equals(
            new Transfer(
                name.startsWith("ld"),
                transfer.registers(),
                base,
                before,
                addressing.group(2).isEmpty() ? after : before));
  }

  private static boolean agreesOnMultiple(
      Instruction found, String name, String operands, List<Integer> named) {
    boolean onStack = name.startsWith("p");
    List<Integer> registers = onStack ? named : named.subList(1, named.size());
    int size = 4 * registers.size();
    boolean down = name.matches("push|.*d[ab]");
    int offset = (down ? -size : 0) + (name.matches(".*(ib|da)") ? 4 : 0);
    int step = onStack || operands.contains("!") ? (down ? -size : size) : 0;
    int base = onStack ? Arm32.SP : named.getFirst();
    return found.equals(new Transfer(name.matches("pop|ld.*"), registers, base, offset, step));
  }
}
