package dev.jfathom.it.accuracy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Threads have their whole Java names, whatever the collector and the format of pointers. */
class ThreadsTest {
  private static final List<String> NAMES =
      List.of("a thread with a name of more than fifteen bytes, café", "started later 線程 😀");

  static Stream<Arguments> setups() {
    Stream<Arguments> defaults =
        Jdk.longTerm().stream().map(jdk -> Arguments.of(jdk.release(), ""));
    return Stream.concat(
        defaults,
        Stream.of(
            Arguments.of(8, "-XX:+UseG1GC -XX:-UseCompressedOops"),
            Arguments.of(8, "-XX:+UseConcMarkSweepGC"),
            Arguments.of(17, "-XX:+UseZGC"),
            Arguments.of(17, "-XX:+UseShenandoahGC"),
            Arguments.of(21, "-XX:+UseZGC"),
            Arguments.of(21, "-XX:+UseParallelGC -XX:-UseCompressedClassPointers"),
            Arguments.of(25, "-XX:+UseZGC"),
            Arguments.of(25, "-XX:+UseShenandoahGC"),
            Arguments.of(25, "-XX:+UseSerialGC -XX:+UseCompactObjectHeaders")));
  }

  @ParameterizedTest(name = "JDK {0} {1}")
  @MethodSource("setups")
  @Tag("slow")
  void oldAndNewThreadsAreNamedAndTheCollectorIsSeen(int release, String flags) {
    List<String> options = List.of(("-Xmx64m " + flags).split(" "));
    Profiled profile;
    try (Running target = Workload.start(Jdk.of(release), options, "Named", 0.7)) {
      profile = Profiled.whole(target, "-i", "500us");
    }

    for (String name : NAMES) {
      assertThat(profile.thread(name).total()).as("%s in %s", name, profile.all()).isPositive();
      assertThat(profile.thread(name).shareUnder("Named.allocate")).isGreaterThan(0.5);
    }
    Collapsed collecting =
        profile
            .samples()
            .where(s -> s.hasMatch("(GangWorker|WorkerThread|GCTaskThread|VMThread)::run"));
    assertThat(collecting.share(Profiled::isComplete)).as("%s", collecting).isGreaterThan(0.9);
  }
}
