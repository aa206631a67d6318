package dev.jfathom.core.walk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameTable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Walks a toy machine whose frames are one word, the return address. */
class WalkerTest {
  private static final long STACK = 0x7000;
  private static final long PLAIN = 110;
  private static final long ROOT = 120;
  private static final long LOST = 130;
  private static final long STUCK = 140;
  private static final long JUNK = 7;

  private final FrameTable frames = new FrameTable();
  private int staleWalks;

  private final FrameUnwinder toy =
      new FrameUnwinder() {
        @Override
        public boolean claims(long pc) {
          return pc >= 100 && pc < 200;
        }

        @Override
        public StopReason step(Cursor cursor) {
          long pc = cursor.frame().pc();
          long sp = cursor.frame().sp();
          cursor.report(frames.intern(Frame.marker(Long.toString(pc))));
          if (pc == ROOT || pc == LOST) {
            return pc == ROOT ? StopReason.ROOT : StopReason.NO_CALLER;
          }
          cursor.caller().setPc(pc == STUCK ? pc : cursor.snapshot().word(sp));
          cursor.caller().setSp(pc == STUCK ? sp : sp + 8);
          return null;
        }

        @Override
        public boolean canBeCaller(Registers candidate, StackSnapshot snapshot) {
          return true;
        }

        @Override
        public boolean confirmCaches() {
          return staleWalks-- <= 0;
        }
      };

  private final Walker walker = new Walker(X86_64.INSTANCE, frames, List.of(toy));

  @Test
  void reachesTheRoot() {
    assertThat(walk(PLAIN, PLAIN, ROOT)).isEqualTo("110 110 120: ROOT");
  }

  @Test
  void keepsItsFramesWhenTheCopyEnds() {
    assertThat(walk(PLAIN, PLAIN)).isEqualTo("110 110: COPY_EXHAUSTED");
  }

  @Test
  void saysThatAScanIsAGuess() {
    assertThat(walk(LOST, JUNK, PLAIN, ROOT)).isEqualTo("130 110 120: ROOT, guessed");
    assertThat(walk(JUNK, JUNK, ROOT)).isEqualTo("[unknown] 120: ROOT, guessed");
  }

  @Test
  void triesTheNextReturnAddressWhenAGuessLeadsNowhere() {
    assertThat(walk(LOST, PLAIN, JUNK, ROOT)).isEqualTo("130 120: ROOT, guessed");
  }

  @Test
  void keepsNoFrameOfAGuessThatFailed() {
    assertThat(walk(LOST, PLAIN, PLAIN, JUNK)).isEqualTo("130: NO_CALLER");
  }

  @Test
  void endsWhenNothingMoves() {
    assertThat(walk(STUCK, ROOT)).endsWith(": NO_PROGRESS");
  }

  @Test
  void endsAtTheDepthLimit() {
    long[] deep = LongStream.generate(() -> PLAIN).limit(Walker.MAX_DEPTH + 10).toArray();

    assertThat(walk(PLAIN, deep)).endsWith(": DEPTH_LIMIT");
  }

  @Test
  void walksAgainAfterStaleCachesButNotForEver() {
    staleWalks = 1;
    assertThat(walk(PLAIN, ROOT)).isEqualTo("110 120: ROOT");
    staleWalks = Integer.MAX_VALUE;
    assertThat(walk(PLAIN, ROOT)).isEqualTo(": STALE_CODE");
  }

  private String walk(long pc, long... words) {
    StackSnapshot snapshot = new StackSnapshot(X86_64.INSTANCE);
    snapshot.registers().setPc(pc);
    snapshot.registers().setSp(STACK);
    ByteBuffer.wrap(snapshot.prepareStack(STACK, 8 * words.length))
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .put(words);
    WalkedStack stack = walker.walk(snapshot);
    List<String> names =
        IntStream.range(0, stack.depth())
            .mapToObj(i -> frames.get(stack.frame(i)).routine().name())
            .toList();
    return String.join(" ", names)
        + ": "
        + stack.stopReason()
        + (stack.guessed() ? ", guessed" : "");
  }
}
