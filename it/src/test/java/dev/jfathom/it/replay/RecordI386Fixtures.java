package dev.jfathom.it.replay;

import dev.jfathom.it.harness.OtherCpu;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.process.testing.Committed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What {@code scripts/record-fixtures i386} runs. */
public final class RecordI386Fixtures {
  private RecordI386Fixtures() {}

  public static void main(String[] args) throws IOException {
    Path folder = Files.createDirectories(Project.BUILD.resolve("i386"));
    Path library = Workload.buildLibrary(OtherCpu.I386.compiler(), "mixed", folder);
    RecordFixtures.write(
        Committed.I386_FILE,
        RecordFixtures.record(OtherCpu.i386Jdk(), List.of(), library, RecordFixtures::bySampling));
  }
}
