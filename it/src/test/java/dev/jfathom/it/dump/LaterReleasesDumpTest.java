package dev.jfathom.it.dump;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Unwindings;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.process.inspect.LiveProcess;
import dev.jfathom.process.inspect.ThreadSource;
import dev.jfathom.process.testing.DoctoredVm;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Dumps of a JDK 25 whose tables are changed in the ways that the sources of 27 show. */
class LaterReleasesDumpTest {
  private static final String UNTESTED = "HotSpot 27 is untested";
  private static final String NO_HEAP = "This JVM does not describe its heap";

  @Test
  void namesAndLocksAreTheSameWithNoFlagForCompressedClasses() {
    try (Running target = start("-XX:+UseSerialGC")) {
      Printed real = Printed.of(target);
      Printed later = doctored(target, vm -> vm.asRelease(27));

      assertThat(real.text()).doesNotContain("untested");
      assertThat(later.text())
          .contains(UNTESTED, "Found 2 deadlocks.")
          .doesNotContain("unavailable");
      for (String name : List.of("left", "sync", "nested", "rung", "queued")) {
        assertThat(later.lockLines(name)).isNotEmpty().isEqualTo(real.lockLines(name));
        assertThat(later.javaLines(name)).isEqualTo(real.javaLines(name));
      }
    }
  }

  @Tag("slow")
  @Test
  void withoutTheTablesOfZgcNoLockIsGuessed() {
    try (Running target = start("-XX:+UseZGC")) {
      Printed later = doctored(target, vm -> vm.asRelease(27).rename("ZForwarding", "gone"));

      assertThat(later.text()).contains(NO_HEAP).doesNotContain("(a ");
      assertThat(later.thread("left")).contains("at Locks.cross", "- locked <unavailable>");
    }
  }

  private static Running start(String collector) {
    return Workload.start(Jdk.of(25), List.of("-Xmx64m", collector), "Locks");
  }

  private static Printed doctored(Running target, UnaryOperator<DoctoredVm> change) {
    ThreadSource process = new LiveProcess(target.pid());
    DoctoredVm memory =
        change.apply(
            new DoctoredVm(process.memory(), Unwindings.of(target.pid(), new FrameTable(), true)));
    InvocationHandler handler =
        (_, method, arguments) ->
            method.getName().equals("memory") ? memory : method.invoke(process, arguments);
    Class<?>[] types = {ThreadSource.class};
    return Printed.of(
        (ThreadSource) Proxy.newProxyInstance(types[0].getClassLoader(), types, handler));
  }
}
