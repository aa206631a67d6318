package dev.jfathom.elf.cfi;

import static dev.jfathom.core.arch.x86_64.X86_64.R12;
import static dev.jfathom.core.arch.x86_64.X86_64.R13;
import static dev.jfathom.core.arch.x86_64.X86_64.R14;
import static dev.jfathom.core.arch.x86_64.X86_64.R15;
import static dev.jfathom.core.arch.x86_64.X86_64.RAX;
import static dev.jfathom.core.arch.x86_64.X86_64.RBP;
import static dev.jfathom.core.arch.x86_64.X86_64.RBX;
import static dev.jfathom.core.arch.x86_64.X86_64.RSP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.arch.i386.I386;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.elf.cfi.UnwindRule.Restore;
import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ByteReader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleExecutorTest {
  private static final long SP = 0x1000;
  private static final Recovery RETURN_ADDRESS = Recovery.storedAtCfa(-8);

  private final StackSnapshot snapshot = snapshot(X86_64.INSTANCE, 0x1122, 0xb0b, 0xca11, 7);
  private final Registers frame = snapshot.registers();
  private final Registers caller = new Registers(X86_64.INSTANCE);

  @Test
  void restoresWhatItCanAndNothingElse() {
    for (int register : new int[] {RAX, RBX, R12, R13, R14}) {
      frame.set(register, 100L + register);
    }
    StopReason reason =
        execute(
            Recovery.value(RSP, 24),
            RETURN_ADDRESS,
            new Restore(RBX, Recovery.storedAtCfa(-16)),
            new Restore(R12, Recovery.storedAtCfa(-32)),
            new Restore(R14, Recovery.storedAtCfa(64)),
            new Restore(R15, Recovery.value(RBP, 0)));

    assertThat(reason).isNull();
    assertThat(caller.pc()).isEqualTo(0xca11);
    assertThat(caller.sp()).isEqualTo(SP + 24);
    assertThat(caller.get(RBX)).as("saved").isEqualTo(0xb0b);
    assertThat(caller.get(R12)).as("already popped").isEqualTo(100 + R12);
    assertThat(caller.get(R13)).as("untouched").isEqualTo(100 + R13);
    assertThat(List.of(RAX, RBP, R14, R15)).noneMatch(caller::has);
  }

  @Test
  void saysWhyThereIsNoCaller() {
    assertThat(execute(Recovery.value(RBP, 16), Recovery.UNDEFINED)).isEqualTo(StopReason.ROOT);
    assertThat(execute(Recovery.value(RBP, 16), RETURN_ADDRESS)).isEqualTo(StopReason.NO_CALLER);
    assertThat(execute(Recovery.value(RSP, 40), RETURN_ADDRESS))
        .isEqualTo(StopReason.COPY_EXHAUSTED);
  }

  @Test
  void wordsAndArithmeticAreTheTargets() {
    StackSnapshot narrow = snapshot(I386.INSTANCE, 0x8000_1234_0000_0005L);
    Registers found = new Registers(I386.INSTANCE);
    Restore minusOne = new Restore(I386.EBX, Recovery.value(expression("311f")));
    UnwindRule rule =
        new UnwindRule(
            Recovery.value(I386.ESP, 8),
            Recovery.storedAtCfa(-4),
            List.of(minusOne),
            UnwindRule.Kind.EXACT);

    assertThat(new RuleExecutor(I386.INSTANCE).execute(rule, narrow.registers(), narrow, found))
        .isNull();
    assertThat(found.pc()).isEqualTo(0x8000_1234L);
    assertThat(found.get(I386.EBX)).isEqualTo(0xffff_ffffL);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          the CFA is pushed first, 96,                     4104
          const1u,                 08ff,                   255
          const1s,                 09ff,                   -1
          const2u,                 0afeff,                 65534
          const2s,                 0bfeff,                 -2
          const4u,                 0cfdffffff,             4294967293
          const4s,                 0dfdffffff,             -3
          const8s,                 0ffcffffffffffffff,     -4
          constu,                  10b964,                 12857
          consts,                  11807f,                 -128
          dup mul,                 37121e,                 49
          drop,                    313213,                 1
          over,                    313214,                 1
          pick,                    3132331502,             1
          swap minus,              3135161c,               4
          rot minus minus,         313234171c1c,           5
          neg abs,                 351f19,                 5
          not,                     3020,                   -1
          and or xor,              3c3a1a31213327,         10
          div is signed,           09f9321b,               -3
          mod,                     37341d,                 3
          plus_uconst,             312305,                 6
          shl,                     333224,                 12
          shr,                     09ff083c25,             15
          shra,                    09f03226,               -4
          lt is signed,            09ff312d,               1
          le plus gt,              31312c31312b22,         1
          eq plus ne plus ge,      31312931322e2231312a22, 3
          skip,                    312f010032,             1
          bra counts down,         33311c1228faff,         0
          bregx,                   920778,                 4088
          breg deref,              770806,                 2827
          deref_size,              77009401,               34
          """)
  void evaluatesExpressions(String what, String code, long expected) {
    assertThat(execute(Recovery.value(RSP, 8), Recovery.value(expression(code)))).isNull();
    assertThat(caller.pc()).as(what).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "endless loop, 2ffdff, NO_CALLER",
    "endless pushing, 302ffcff, NO_CALLER",
    "jump before the start, 2f00f0, NO_CALLER",
    "empty stack, 1313, NO_CALLER",
    "division by zero, 31301b, NO_CALLER",
    "missing operand, 0c00, NO_CALLER",
    "unknown operation, 3131ff, NO_CALLER",
    "unknown register, 7300, NO_CALLER",
    "memory below the copy, 3006, NO_CALLER",
    "memory above the copy, 773006, COPY_EXHAUSTED"
  })
  void badExpressionsEndTheWalk(String what, String code, StopReason expected) {
    assertThat(execute(Recovery.value(RSP, 8), Recovery.value(expression(code))))
        .as(what)
        .isEqualTo(expected);
  }

  private StopReason execute(Recovery cfa, Recovery returnAddress, Restore... restores) {
    UnwindRule rule = new UnwindRule(cfa, returnAddress, List.of(restores), UnwindRule.Kind.EXACT);
    return new RuleExecutor(X86_64.INSTANCE).execute(rule, frame, snapshot, caller);
  }

  private static Expression expression(String hex) {
    byte[] block = HexFormat.of().parseHex("%02x%s".formatted(hex.length() / 2, hex));
    return Expression.read(new ByteReader(ByteRange.of(block, Long.BYTES), 0));
  }

  private static StackSnapshot snapshot(Architecture architecture, long... stack) {
    StackSnapshot snapshot = new StackSnapshot(architecture);
    snapshot.registers().setSp(SP);
    ByteBuffer.wrap(snapshot.prepareStack(SP, stack.length * Long.BYTES))
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .put(stack);
    return snapshot;
  }
}
