package dev.jfathom.pe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.MemoryReader;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rule for each kind of instruction of a few functions, whose code is shown above the test. */
class UnwindCodesTest {
  private static final long SP = Expression.register(X86_64.RSP);
  private static final long FP = Expression.register(X86_64.RBP);
  private static final int CODE = 0x1000;
  private static final int INFO = 0x2000;

  private final byte[] image = new byte[0x3000];
  private int length;

  /**
   * <pre>
   *  0 push rbp          7 nop             12 pop r15
   *  1 push r15          8 add rsp, 40     14 pop rbp
   *  3 sub rsp, 40                         15 ret
   * </pre>
   */
  @Test
  void prologueBodyAndEpilogue() {
    function("55 4157 4883ec28 90 4883c428 415f 5d c3", "01070300 0742 03f0 0150");

    assertThat(at(0)).isEqualTo(frame(0, FP));
    assertThat(at(1)).isEqualTo(frame(8, saved(0)));
    assertThat(at(3)).isEqualTo(frame(16, saved(8)));
    assertThat(at(7)).isEqualTo(frame(56, saved(48)));
    assertThat(at(8)).isEqualTo(frame(56, saved(48)));
    assertThat(at(12)).isEqualTo(frame(16, saved(8)));
    assertThat(at(14)).isEqualTo(frame(8, saved(0)));
    assertThat(at(15)).isEqualTo(frame(0, FP));
  }

  /** {@code push rbp; sub rsp, 4096; lea rbp, [rsp + 32]; nop}, after which sp may change. */
  @Test
  void aFrameRegisterReplacesSp() {
    function("55 4881ec00100000 488d6c2420 90", "010d0425 0d03 0801 0002 0150");

    long top = Expression.plus(FP, 4096 - 32);
    assertThat(at(8)).isEqualTo(frame(4096 + 8, saved(4096)));
    assertThat(at(13))
        .isEqualTo(UnwindCodes.returnRule(Expression.plus(top, 8), Expression.load(top)));
  }

  /** After {@code push rax}, one jump. Only a tail call finds the return address on top. */
  @ParameterizedTest
  @CsvSource({
    "ffe0,         8", // jmp rax, as in a switch
    "48ffe0,       0", // the same with REX.W
    "ff2500000000, 0", // jmp [rip]
    "ebfe,         8", // to itself
    "ebfd,         0", // to the function's start
    "e900010000,   0" // to another function
  })
  void jumps(String jump, int frameBytes) {
    function("50" + jump, "01010100 0102");

    assertThat(at(1)).isEqualTo(frame(frameBytes, FP));
  }

  /** A part that saves rbp at [rsp + 16], in a function whose own codes allocate 24 bytes. */
  @Test
  void chainedCodesApplyWhole() {
    function("90 90", "21010200 0154 0200 00000000 00000000 00210000");
    put(0x2100, "01040100 0422");

    assertThat(at(0)).isEqualTo(frame(24, FP));
    assertThat(at(1)).isEqualTo(frame(24, saved(16)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "00000000", // no version
        "01000100 000a", // a machine frame
        "21000000 00000000 00000000 00200000" // chained to itself
      })
  void otherCodesGiveNoRule(String info) {
    function("90", info);

    assertThat(at(0)).isNull();
  }

  private void function(String code, String info) {
    length = put(CODE, code);
    put(INFO, info);
  }

  private int put(int address, String hex) {
    byte[] bytes = HexFormat.of().parseHex(hex.replace(" ", ""));
    System.arraycopy(bytes, 0, image, address, bytes.length);
    return bytes.length;
  }

  private @Nullable CallerRule at(int offset) {
    MemoryReader memory = new MemoryReader(Memory.of(MemorySegment.ofArray(image)), Long.BYTES);
    return UnwindCodes.ruleAt(
        memory, new RuntimeFunction(0, CODE, CODE + length, INFO), CODE + offset, false);
  }

  private static CallerRule frame(int bytes, long fp) {
    return UnwindCodes.returnRule(Expression.plus(SP, bytes), fp);
  }

  private static long saved(int offset) {
    return Expression.load(Expression.plus(SP, offset));
  }
}
