package dev.jfathom.core.arch.aarch64;

import static dev.jfathom.core.arch.Expression.UNKNOWN;
import static dev.jfathom.core.arch.Expression.load;
import static dev.jfathom.core.arch.Expression.plus;
import static dev.jfathom.core.arch.Expression.register;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.CodeTracer.Event;
import dev.jfathom.core.memory.ByteMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Aarch64TracerTest {
  private static final long SP = register(Aarch64.SP);
  private static final long FP = register(Aarch64.FP);
  private static final long LR = register(Aarch64.LR);
  private static final long START = 0x1000;

  private final CodeTracer tracer = Aarch64.INSTANCE.newTracer();

  @Test
  void findsTheCallerAtEachInstructionOfAPrologueAndAnEpilogue() {
    String code =
        """
        d503233f  paciasp
        d100c3ff  sub sp, sp, #48
        a9027bfd  stp x29, x30, [sp, #32]
        94000010  bl .+64
        a9427bfd  ldp x29, x30, [sp, #32]
        9100c3ff  add sp, sp, #48
        d65f0bff  retaa
        """;
    CallerRule inFrame = new CallerRule(load(plus(SP, 40)), plus(SP, 48), load(plus(SP, 32)));

    assertThat(ruleAtReturn(code, 0)).isEqualTo(new CallerRule(LR, SP, FP));
    assertThat(ruleAtReturn(code, 2)).isEqualTo(new CallerRule(LR, plus(SP, 48), FP));
    assertThat(ruleAtReturn(code, 3)).isEqualTo(inFrame);
    assertThat(ruleAtReturn(code, 4)).isEqualTo(inFrame);
    assertThat(ruleAtReturn(code, 5)).isEqualTo(new CallerRule(LR, plus(SP, 48), FP));
    assertThat(ruleAtReturn(code, 6)).isEqualTo(new CallerRule(LR, SP, FP));
  }

  @Test
  void knowsAConstantThatWasSetBeforeTheTraceBegan() {
    String code =
        """
        928003e8  mov x8, #-32
        d2840209  mov x9, #0x2010
        0c882fe0  st1 {v0.1d-v3.1d}, [sp], x8
        adbf07e0  stp q0, q1, [sp, #-32]!
        4cdf6fe0  ld1 {v0.2d-v2.2d}, [sp], #48
        fc4107e0  ldr d0, [sp], #16
        8b2963ff  add sp, sp, x9
        d65f03c0  ret
        """;

    assertThat(ruleAtReturn(code, 2).sp()).isEqualTo(plus(SP, 0x2010));
    assertThat(ruleAtReturn(code, 4).sp()).isEqualTo(plus(SP, 0x2010 + 64));
  }

  @Test
  void aCallOrAnyWriteLosesTheLinkRegister() {
    String code =
        """
        d63f0100  blr x8
        d65f03c0  ret
        1b027c3e  mul w30, w1, w2
        d65f03c0  ret
        """;

    assertThat(ruleAtReturn(code, 0).pc()).isEqualTo(UNKNOWN);
    assertThat(ruleAtReturn(code, 2).pc()).isEqualTo(UNKNOWN);
  }

  @Test
  void tellsJumpsApartByWhatFilledTheirRegister() {
    String code =
        """
        f8695aa9  ldr x9, [x21, w9, uxtw #3]
        d61f0120  br x9
        f9402188  ldr x8, [x12, #64]
        d61f0100  br x8
        90000008  adrp x8, .
        91020108  add x8, x8, #128
        d61f0100  br x8
        f94007e8  ldr x8, [sp, #8]
        d61f0100  br x8
        """;

    assertThat(start(code, 1).next()).isEqualTo(Event.JUMP_BY_TABLE);
    assertThat(start(code, 3).next()).isEqualTo(Event.JUMP_BY_POINTER);
    assertThat(start(code, 6).next()).isEqualTo(Event.JUMP_OUT);
    assertThat(start(code, 7).next()).isEqualTo(Event.JUMP_BY_REGISTER);
    assertThat(tracer.jumpTarget()).isEqualTo(load(plus(SP, 8)));
  }

  @Test
  void endsOnAnyWords() {
    Random random = new Random(1);
    byte[] code = new byte[256];
    for (int i = 0; i < 2000; i++) {
      random.nextBytes(code);
      tracer.start(new ByteMemory(START, code), START, START, START + code.length, 100);
      int events = 0;
      while (tracer.next() != Event.END) {
        assertThat(++events).isLessThanOrEqualTo(100);
      }
    }
  }

  @Test
  void aSignatureIsWhatLiesAboveTheAddressSpace() {
    Aarch64 cpu = Aarch64.INSTANCE;

    assertThat(0x0035_ffff_8460_833cL & cpu.codeAddressMask(0xffff_8fcc_c000L))
        .isEqualTo(0xffff_8460_833cL);
    assertThat(0x0035_a1ff_8460_833cL & cpu.codeAddressMask(0x7f_8fcc_c000L))
        .isEqualTo(0x7f_8460_833cL);
    // Go keeps its stacks low, whatever the size of the space.
    assertThat(cpu.codeAddressMask(0x40_0004_0000L)).isEqualTo(0xffff_ffff_ffffL);
  }

  private CallerRule ruleAtReturn(String listing, int line) {
    Event event = start(listing, line).next();
    while (event == Event.CALL) {
      event = tracer.next();
    }
    assertThat(event).isEqualTo(Event.RETURN);
    return tracer.returnRule();
  }

  private CodeTracer start(String listing, int line) {
    ByteBuffer code = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);
    listing.lines().forEach(text -> code.putInt(Integer.parseUnsignedInt(text, 0, 8, 16)));
    long pc = START + (long) line * Instruction.SIZE;
    tracer.start(new ByteMemory(START, code.array()), pc, START, START + code.position(), 100);
    return tracer;
  }
}
