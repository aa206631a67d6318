package dev.jfathom.it.accuracy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.hotspot.cache.UnloadWatch;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Unwindings;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.recorder.target.Unwinding;
import java.util.List;
import org.junit.jupiter.api.Test;

class CollectionsTest {
  /** This JDK says that classes can be redefined even where there is no agent. */
  @Test
  void aCollectionAlonePutsNoSampleInDoubt() {
    Jdk jdk = Jdk.of(25);
    try (Running target = Workload.start(jdk, List.of("-Xnoclassgc"), "Waits", 0, 0)) {
      Unwinding unwinding = Unwindings.of(target.pid(), new FrameTable(), false);
      assertThat(unwinding.openJvm()).isTrue();
      UnloadWatch unloading = unwinding.vm().orElseThrow().unloading();

      Command.of(jdk.home().resolve("bin/jcmd"), target.pid(), "GC.run").run().succeeded();

      assertThat(unloading.works()).isTrue();
      assertThat(unloading.poll()).isFalse();
    }
  }
}
