package dev.jfathom;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.profile.ThreadState;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProfileTest {
  @Test
  void aFormatThatCannotHoldItThrowsNoInternalException() {
    FrameTable frames = new FrameTable();
    StackTable stacks = new StackTable();
    Samples samples = new Samples();
    int stack = stacks.push(StackTable.EMPTY, frames.intern(Markers.GUESSED));
    samples.add(0, 0, stack, Integer.MAX_VALUE, 1, ThreadState.RUNNING);
    Profile huge =
        new Profile(
            new dev.jfathom.core.profile.Profile(
                RecordingInfo.unknown("huge"),
                frames,
                stacks,
                List.of(ProfiledThread.ALL),
                List.of(new Series(Event.cpu(Duration.ofMillis(1)), samples))));

    assertThatThrownBy(() -> huge.write(OutputStream.nullOutputStream(), Format.JFR))
        .isInstanceOf(JfathomException.class)
        .hasMessageContaining("choose another format");
  }
}
