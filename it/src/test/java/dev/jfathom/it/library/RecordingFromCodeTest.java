package dev.jfathom.it.library;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jfathom.Format;
import dev.jfathom.JfathomException;
import dev.jfathom.Profile;
import dev.jfathom.Recording;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A test that profiles a process that it has started. */
class RecordingFromCodeTest {
  @Test
  void recordsAChildAndWritesEveryFormat(@TempDir Path folder) throws IOException {
    Profile profile;
    try (Running waits = Workload.start(Jdk.current(), List.of(), "Waits", 600);
        Recording recording =
            Recording.ofProcess(waits.pid()).interval(Duration.ofMillis(1)).start()) {
      waits.awaitWork(waits.pid(), Duration.ofMillis(300));
      profile = recording.stop();
      assertThat(recording.stop()).isSameAs(profile);
    }

    assertThat(profile.sampleCount()).isGreaterThan(20);
    assertThat(profile.duration()).isPositive();
    for (Format format : Format.values()) {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      profile.write(out, format);
      byte[] bytes = out.toByteArray();
      if (format == Format.PPROF) {
        bytes = new GZIPInputStream(new ByteArrayInputStream(bytes)).readAllBytes();
      }
      assertThat(new String(bytes, UTF_8)).as("%s", format).contains("Waits");
    }
    assertThat(profile.write(folder.resolve("a.collapsed"))).content().contains(";Waits.spin");
    assertThatThrownBy(() -> profile.write(folder.resolve("absent/a.html")))
        .isInstanceOf(JfathomException.class)
        .hasMessageContaining("folder does not exist");
  }

  @Test
  void recordsOtherEventsByName(@TempDir Path folder) {
    Profile profile;
    try (Running target = Workload.start(Jdk.current(), List.of("-Xmx128m"), "Allocates");
        Recording recording =
            Recording.ofProcess(target.pid())
                .event("alloc", 1 << 20)
                .event("wall", Duration.ofMillis(20))
                .event("cpu")
                .start()) {
      target.type("0.3\n");
      target.awaitStdout("done");
      profile = recording.stop();
    }
    assertThat(profile.write(folder.resolve("a.collapsed"))).content().contains(";Allocates$Node");
    assertThat(profile.write(folder.resolve("a.txt"))).content().contains("wall", "cpu");
    assertThatThrownBy(() -> Recording.ofCurrentProcess().event("alloc", Duration.ofMillis(1)))
        .hasMessage("the interval of alloc is a number");
  }

  @Test
  void refusesToStartWithOneLine() {
    assertThatThrownBy(() -> Recording.ofProcess(99_999_999).start())
        .isInstanceOf(JfathomException.class)
        .hasMessageContaining("no process");
    assertThatThrownBy(() -> Recording.ofCurrentProcess().interval(Duration.ZERO).start())
        .isInstanceOf(JfathomException.class)
        .hasMessageContaining("interval");
    assertThatThrownBy(
            () -> Recording.ofCurrentProcess().interval(Duration.ofDays(999_999)).start())
        .isInstanceOf(JfathomException.class)
        .hasMessageContaining("interval");
  }
}
