package dev.jfathom.it.replay;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Dotnet;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.process.replay.Fixture;
import dev.jfathom.process.replay.NamedStack;
import dev.jfathom.process.testing.Committed;
import dev.jfathom.recorder.fixture.FixtureRecorder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What scripts/record-fixtures runs for .NET. */
public final class RecordDotnetFixtures {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private RecordDotnetFixtures() {}

  public static void main(String[] args) throws IOException {
    for (Dotnet dotnet : Dotnet.all()) {
      List<Fixture> fixtures = new ArrayList<>();
      try (Running target = start(dotnet, "DOTNET_TC_CallCounting")) {
        fixtures.add(find(target, "tier-0", stack -> stack.top().contains("Tour.Recursive")));
        fixtures.add(find(target, "funclet", stack -> stack.text().contains("Tour.WithFinally")));
        fixtures.add(find(target, "precompiled", stack -> stack.top().startsWith("precompiled")));
      }
      try (Running target = start(dotnet, "DOTNET_TieredCompilation")) {
        fixtures.add(find(target, "no-frame", stack -> stack.top().contains("Tour.Leaf")));
        fixtures.add(find(target, "grown-frame", stack -> stack.top().contains("Tour.Growing")));
        fixtures.add(find(target, "stub", stack -> stack.top().contains("call stub")));
        fixtures.add(find(target, "callback", stack -> stack.top().contains("Tour.Compare")));
      }
      RecordFixtures.write(Committed.named("dotnet" + dotnet.release()), fixtures);
    }
  }

  private static Running start(Dotnet dotnet, String switchedOff) {
    List<String> settings = List.of(switchedOff + "=0", "DOTNET_EnableDiagnostics=0");
    return Workload.start(Command.of("env", "-i", settings, dotnet.words("Tour")));
  }

  private static Fixture find(Running target, String name, Predicate<NamedStack> wanted) {
    return new FixtureRecorder(target.pid(), false)
        .record(name, (_, stack) -> wanted.test(stack), PATIENCE);
  }
}
