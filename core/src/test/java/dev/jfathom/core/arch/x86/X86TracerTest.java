package dev.jfathom.core.arch.x86;

import static dev.jfathom.core.arch.Expression.UNKNOWN;
import static dev.jfathom.core.arch.Expression.load;
import static dev.jfathom.core.arch.Expression.plus;
import static dev.jfathom.core.arch.Expression.register;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.CodeTracer.Event;
import dev.jfathom.core.arch.i386.I386;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.memory.ByteMemory;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class X86TracerTest {
  private static final long RSP = register(X86_64.RSP);
  private static final long RBP = register(X86_64.RBP);
  private static final long START = 0x1000;

  private CodeTracer tracer = X86_64.INSTANCE.newTracer();

  @Test
  void findsTheCallerAtEachInstructionOfAPrologueAndAnEpilogue() {
    String code =
        """
        89 84 24 00 c0 fe ff  mov [rsp-0x14000], eax
        55                    push rbp
        48 83 ec 20           sub rsp, 32
        48 89 f5              mov rbp, rsi
        48 83 c4 20           add rsp, 32
        5d                    pop rbp
        c3                    ret
        """;

    assertThat(ruleAtReturn(code, 0)).isEqualTo(returnsFrom(0, RBP));
    assertThat(ruleAtReturn(code, 1)).isEqualTo(returnsFrom(0, RBP));
    assertThat(ruleAtReturn(code, 2)).isEqualTo(returnsFrom(8, load(RSP)));
    assertThat(ruleAtReturn(code, 3)).isEqualTo(returnsFrom(40, load(plus(RSP, 32))));
    assertThat(ruleAtReturn(code, 5)).isEqualTo(returnsFrom(8, load(RSP)));
    assertThat(ruleAtReturn(code, 6)).isEqualTo(returnsFrom(0, RBP));
  }

  @Test
  void followsAReturnAddressThroughARegisterAndARealignedStack() {
    start(
        """
        58                    pop rax
        49 89 e5              mov r13, rsp
        48 83 e4 f0           and rsp, -16
        50                    push rax
        41 ff e3              jmp r11
        """,
        0);

    assertThat(tracer.next()).isEqualTo(Event.JUMP_BY_REGISTER);
    assertThat(tracer.returnRule().pc()).isEqualTo(load(RSP));
    assertThat(tracer.register(X86_64.R13)).isEqualTo(plus(RSP, 8));
  }

  @Test
  void findsAStackPointerThatWasItselfSavedOnTheStack() {
    String code =
        """
        41 5d                 pop r13
        4c 89 ec              mov rsp, r13
        c3                    ret
        """;

    assertThat(ruleAtReturn(code, 0))
        .isEqualTo(new CallerRule(load(load(RSP)), plus(load(RSP), 8), RBP));
  }

  @Test
  void leavesADeadEndForTheOtherSideOfTheBranchAndForgetsWhatItDid() {
    String code =
        """
        74 03                 je +3
        50                    push rax
        50                    push rax
        f4                    hlt
        c3                    ret
        """;

    assertThat(ruleAtReturn(code, 0)).isEqualTo(returnsFrom(0, RBP));
  }

  @Test
  void aCallMakesOnlyTheScratchRegistersUnknown() {
    start(
        """
        ff d0                 call rax
        c3                    ret
        """,
        0);

    assertThat(tracer.next()).isEqualTo(Event.CALL);
    assertThat(tracer.next()).isEqualTo(Event.RETURN);
    assertThat(tracer.register(X86_64.RDX)).isEqualTo(UNKNOWN);
    assertThat(tracer.register(X86_64.RBX)).isEqualTo(register(X86_64.RBX));
  }

  @Test
  void follows32BitCodeThatSavesAllRegisters() {
    tracer = I386.INSTANCE.newTracer();
    String code =
        """
        60                    pusha
        83 ec 0c              sub esp, 12
        4d                    dec ebp
        83 c4 0c              add esp, 12
        61                    popa
        c3                    ret
        """;
    long esp = register(I386.ESP);

    assertThat(ruleAtReturn(code, 0))
        .isEqualTo(new CallerRule(load(esp), plus(esp, 4), register(I386.EBP)));
    assertThat(ruleAtReturn(code, 2))
        .isEqualTo(new CallerRule(load(plus(esp, 44)), plus(esp, 48), load(plus(esp, 20))));
  }

  @Test
  void endsInALoopWithNoWayOut() {
    start("eb fe                 jmp itself", 0);

    assertThat(tracer.next()).isEqualTo(Event.END);
  }

  private static CallerRule returnsFrom(int spOffset, long fp) {
    return new CallerRule(load(plus(RSP, spOffset)), plus(RSP, spOffset + 8), fp);
  }

  private CallerRule ruleAtReturn(String listing, int line) {
    start(listing, line);
    assertThat(tracer.next()).isEqualTo(Event.RETURN);
    return tracer.returnRule();
  }

  private void start(String listing, int line) {
    String[] hex =
        listing.lines().map(l -> l.substring(0, 22).replace(" ", "")).toArray(String[]::new);
    byte[] code = HexFormat.of().parseHex(String.join("", hex));
    long pc = START + String.join("", Arrays.copyOf(hex, line)).length() / 2;
    tracer.start(new ByteMemory(START, code), pc, START, START + code.length, 100);
  }
}
