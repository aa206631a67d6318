package dev.jfathom.core.arch.aarch64;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("external")
class InstructionTest {
  private static final String OBJDUMP = "/usr/bin/aarch64-linux-gnu-objdump";
  private static final Path LIBC = Path.of("/usr/aarch64-linux-gnu/lib/libc.so.6");

  private static final Pattern READS_FIRST_OPERAND =
      Pattern.compile(
          "cmp\\w*|cmn|tst|ccm[pn]|[ct]bn?z|br\\w*|ret|rmif|setf\\d+|cterm..|wf[ei]t|"
              + "st(?!l?x[rp]|64bv)\\w*");
  private static final Pattern WRITES_TWO = Pattern.compile("ldn?p|ldpsw|lda?xp|casp\\w*");
  private static final Pattern WRITES_SECOND =
      Pattern.compile("(swp|ld(add|clr|eor|set|[su]max|[su]min))\\w*");

  /** What no compiler and no JVM emits in user code yet. */
  private static final Pattern LEFT_OUT =
      Pattern.compile("\\.inst|(cpy|set[gpme]|ld64b|st64b|eret|drps|bc\\.|tstart|ttest).*");

  private static final Pattern WRITE_BACK = Pattern.compile("(?:^|, )\\[(\\w+)[^]]*](!|, )");
  private static final Pattern BRANCH = Pattern.compile("bl?|b\\..*|[ct]bn?z");

  @BeforeAll
  static void requireTools() {
    assumeTrue(
        (Files.exists(Path.of(OBJDUMP)) && Files.exists(LIBC))
            || "true".equals(System.getenv("CI")),
        "needs binutils-aarch64-linux-gnu and libc6-arm64-cross");
  }

  @Test
  void agreesWithObjdumpThroughoutTheCLibrary() throws IOException {
    assertAgreement("-d", LIBC.toString());
  }

  /** Random words cover the instruction groups that the library does not use, such as SVE. */
  @Test
  void agreesWithObjdumpOnRandomWords(@TempDir Path folder) throws IOException {
    byte[] code = new byte[100_000 * Instruction.SIZE];
    new Random(1).nextBytes(code);
    assertAgreement("-Dbbinary", "-maarch64", Files.write(folder.resolve("code"), code).toString());
  }

  private static void assertAgreement(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(OBJDUMP));
    command.addAll(List.of(arguments));
    List<String> wrong = new ArrayList<>();
    int checked = 0;
    try (BufferedReader lines = new ProcessBuilder(command).start().inputReader()) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String[] columns = line.split("\t", -1);
        if (columns.length >= 3 && !LEFT_OUT.matcher(columns[2]).matches()) {
          checked++;
          long address = Long.parseLong(columns[0].replace(':', ' ').strip(), 16);
          Instruction instruction =
              new Instruction(Integer.parseUnsignedInt(columns[1].strip(), 16));
          String operands = columns.length > 3 ? columns[3] : "";
          if (!agrees(instruction, address, columns[2], operands) && wrong.size() < 20) {
            wrong.add(line);
          }
        }
      }
    }
    assertThat(checked).isGreaterThan(30_000);
    assertThat(wrong).isEmpty();
  }

  private static boolean agrees(Instruction i, long address, String name, String operands) {
    boolean branches = i.isDirectCall() || i.isDirectJump() || i.isConditionalBranch();
    boolean calls = name.equals("bl") || name.startsWith("blr");
    return WrittenRegisters.by(i) == (calls ? 1L << Aarch64.LR : written(name, operands))
        && i.isCall() == calls
        && (i.isReturn() || i.isJumpByRegister())
            == (name.startsWith("ret") || name.matches("br(a.*)?"))
        && branches == BRANCH.matcher(name).matches()
        && (!branches || operands.contains(Long.toHexString(address + i.branchOffset())));
  }

  private static long written(String name, String operands) {
    String[] words = operands.split(", ", -1);
    Matcher writeBack = WRITE_BACK.matcher(operands);
    long base = writeBack.find() && isTransfer(name) ? mask(writeBack.group(1)) : 0;
    if (WRITES_SECOND.matcher(name).matches()) {
      return mask(words[1]);
    }
    long first = READS_FIRST_OPERAND.matcher(name).matches() ? 0 : mask(words[0]);
    return base | first | (WRITES_TWO.matcher(name).matches() ? mask(words[1]) : 0);
  }

  private static boolean isTransfer(String name) {
    return name.startsWith("ld") || name.startsWith("st");
  }

  private static long mask(String operand) {
    if (operand.equals("sp") || operand.equals("wsp")) {
      return 1L << Aarch64.SP;
    }
    boolean isGeneral =
        operand.length() > 1 && "xw".indexOf(operand.charAt(0)) >= 0 && operand.charAt(1) <= '9';
    return isGeneral ? 1L << Integer.parseInt(operand.substring(1).strip()) : 0;
  }
}
