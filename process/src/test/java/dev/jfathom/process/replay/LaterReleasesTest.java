package dev.jfathom.process.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.walk.Positions;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.process.testing.Committed;
import dev.jfathom.process.testing.DoctoredVm;
import dev.jfathom.process.testing.Rig;
import dev.jfathom.process.testing.TopFrame;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * No build of JDK 26 or 27 is tested. These tests walk JDK 25's fixtures with its tables changed in
 * the ways that the later sources show, and expect the stacks that the real tables give.
 */
class LaterReleasesTest {
  private static final int CALL_SIZE = 5;

  private final List<Fixture> fixtures = FixtureFile.read(Committed.fileOf(25));
  private final Fixture virtual = FixtureFile.read(Committed.virtualFileOf(25)).getFirst();

  @ParameterizedTest
  @ValueSource(ints = {26, 27})
  void everyKindOfStackIsTheSame(int release) {
    for (Fixture fixture : Stream.concat(fixtures.stream(), Stream.of(virtual)).toList()) {
      Rig later = doctored(fixture, vm -> vm.asRelease(release));

      assertThat(later.unwinding.description()).startsWith("HotSpot " + release);
      assertThat(later.walk(fixture.snapshot()).text())
          .isEqualTo(Rig.opened(fixture, true).walk(fixture.snapshot()).text());
    }
  }

  @Test
  void aMethodWithNoExceptionHandlerIsShownOnceInItsCallStub() {
    Fixture fixture = fixtureOf(TopFrame.ADAPTER);
    Positions positions = new Positions();
    List<Frame> whole = framesOf(fixture, positions);
    long returnAddress = positions.pc(1);
    MemoryReader code = new MemoryReader(fixture.memory().replayed(_ -> {}), Long.BYTES);
    long callStub = returnAddress + code.s32(returnAddress - Integer.BYTES);
    StackSnapshot snapshot = at(fixture, callStub, positions.sp(1) - Long.BYTES, positions.fp(1));
    ByteBuffer.wrap(snapshot.stackBytes())
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong((int) (snapshot.registers().sp() - snapshot.stackStart()), returnAddress);

    NamedStack stack = doctored(fixture, vm -> vm.asRelease(26)).walk(snapshot);

    assertThat(stack.isComplete()).isTrue();
    assertThat(stack.frames()).isEqualTo(whole.subList(1, whole.size()));
  }

  @Test
  void theCallBeforeTheDeoptimizationEntryIsAtTheOriginalBytecode() {
    Fixture fixture = fixtureOf(TopFrame.DEOPTIMIZED);
    Positions positions = new Positions();
    List<Frame> whole = framesOf(fixture, positions);
    StackSnapshot snapshot =
        at(fixture, positions.pc(1) - CALL_SIZE, positions.sp(1), positions.fp(1));

    NamedStack stack = doctored(fixture, vm -> vm.asRelease(26)).walk(snapshot);

    assertThat(stack.isComplete()).isTrue();
    assertThat(stack.frames()).isEqualTo(whole.subList(1, whole.size()));
  }

  /** The stack has an entry of 64 bytes, so a size that is larger skips the carrier's frame. */
  @Test
  void theCarrierIsFoundByTheExportedSizeOfTheContinuationEntry() {
    NamedStack real = Rig.opened(virtual, true).walk(virtual.snapshot());
    Rig rounded = doctored(virtual, vm -> vm.asRelease(26).withSize("ContinuationEntry", 56));
    Rig larger = doctored(virtual, vm -> vm.asRelease(26).withSize("ContinuationEntry", 80));

    assertThat(rounded.walk(virtual.snapshot())).isEqualTo(real);
    assertThat(larger.walk(virtual.snapshot())).isNotEqualTo(real);
  }

  @Test
  void aChangedConstantIsRefusedByName() {
    assertThatThrownBy(() ->
            doctored(
                virtual, vm -> vm.asRelease(27).withLongConstant("markWord::monitor_value", 3)))
        .isInstanceOf(SetupException.class)
        .hasMessageStartingWith(
            "unsupported JVM: it has changed markWord::monitor_value from 2 to 3");
  }

  @Test
  void aJvmThatExitsWhileItsTablesAreReadHasNoWrongVersion() {
    Rig counted = new Rig(virtual, true);
    counted.unwinding.openRuntime();
    int refusals = 0;
    // The version is read after the tables, so the last reads matter most.
    for (int reads = counted.singleReads; reads > 0; reads -= refusals < 60 ? 1 : 50) {
      Rig rig = new Rig(virtual, true);
      int last = reads;
      rig.tamper(memory -> Faults.exitingAfter(last, memory));
      try {
        rig.unwinding.openRuntime();
      } catch (SetupException refused) {
        refusals++;
      }
      assertThat(rig.unwinding.description()).matches("native|HotSpot 25.*");
    }
    assertThat(refusals).isPositive();
  }

  private Fixture fixtureOf(TopFrame kind) {
    return fixtures.stream().filter(f -> TopFrame.named(f.name()) == kind).findAny().orElseThrow();
  }

  private static List<Frame> framesOf(Fixture fixture, Positions positions) {
    Rig rig = Rig.opened(fixture, true);
    return NamedStack.of(rig.unwinding.walk(fixture.snapshot(), positions), rig.frames).frames();
  }

  /** The fixture's stack, with the thread at another instruction. */
  private static StackSnapshot at(Fixture fixture, long pc, long sp, long fp) {
    StackSnapshot snapshot = fixture.snapshot();
    snapshot.registers().setPc(pc);
    snapshot.registers().setSp(sp);
    snapshot.registers().setFp(fp);
    return snapshot;
  }

  private static Rig doctored(Fixture fixture, UnaryOperator<DoctoredVm> change) {
    Rig rig = new Rig(fixture, true);
    rig.tamper(real -> change.apply(new DoctoredVm(real, new Rig(fixture, true).unwinding)));
    assertThat(rig.unwinding.openRuntime()).isTrue();
    return rig;
  }
}
