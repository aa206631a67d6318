package dev.jfathom.it.accuracy;

import static dev.jfathom.it.accuracy.Profiled.SEALED;
import static dev.jfathom.it.accuracy.Profiled.assertAtLeast;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A real program from a cold start: every tier, deoptimisation, exceptions, the JIT and the GC. */
class CompileLoopTest {
  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void nearlyEveryStackReachesItsRoot(Jdk jdk) {
    Profiled profile;
    try (Running target =
        Workload.start(jdk, SEALED, "CompileLoop", 600, Project.COMPILE_LOOP_INPUT, 0)) {
      profile = Profiled.attach(target, "-d", 5, "-i", "2ms", "-a");
      assertThat(target.stdout() + target.stderr()).isEqualTo("ready\n");
    }

    assertAtLeast(profile.samples(), Profiled::reachesRoot, 0.999);
    assertAtLeast(profile.samples(), Profiled::isComplete, 0.998);
    Collapsed main = profile.thread("main").where(Profiled::isComplete);
    assertAtLeast(main, stack -> stack.root().startsWith("CompileLoop.main_["), 1);
    for (String tier : new String[] {"0", "1", "j", "i"}) {
      assertThat(main.share(s -> s.hasMatch("com/sun/tools/.*_\\[" + tier + "]"))).isPositive();
    }
    assertAtLeast(
        profile.thread("C2 CompilerThread0"),
        stack -> stack.has("CompileBroker::compiler_thread_loop"),
        0.99);
    Matcher accounted = Pattern.compile("([\\d.]+)% of .* accounted").matcher(profile.summary());
    assertThat(accounted.find()).as(profile.summary()).isTrue();
    assertThat(Double.parseDouble(accounted.group(1))).as(profile.summary()).isBetween(97.0, 110.0);
  }
}
