package dev.jfathom.process.dump;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.dump.LockObject;
import dev.jfathom.core.dump.LockWait;
import dev.jfathom.core.dump.StackFrame;
import dev.jfathom.core.dump.ThreadStack;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.walk.StopReason;
import java.util.List;
import org.junit.jupiter.api.Test;

class ThreadReaderTest {
  private static final LockObject HELD = new LockObject(0x10, "Held");
  private static final LockObject WANTED = new LockObject(0x20, "Wanted");

  @Test
  void theMonitorThatAFrameEntersIsNotHeld() {
    assertThat(heldWhileEntering(WANTED, HELD)).containsExactly(HELD);
    assertThat(heldWhileEntering(new LockObject(0x30, "Wanted"), HELD)).containsExactly(HELD);
    assertThat(heldWhileEntering(LockObject.UNAVAILABLE, HELD)).containsExactly(HELD);
  }

  @Test
  void aFrameKeepsItsMonitorsWhileTheVmEntersAnother() {
    assertThat(heldWhileEntering(HELD)).containsExactly(HELD);
  }

  private static List<LockObject> heldWhileEntering(LockObject... listed) {
    Frame method = Frame.of(FrameRuntime.JAVA, FrameKind.INTERPRETED, Routine.named("run"));
    StackFrame frame = new StackFrame(method, 1, 2, false, List.of(listed));
    ThreadStack stack = new ThreadStack(List.of(frame), StopReason.ROOT, false, 0, 1);
    LockWait wait = new LockWait(LockWait.Kind.ENTER, WANTED, null);
    return ThreadReader.withoutWanted(stack, wait).frames().getFirst().monitors();
  }
}
