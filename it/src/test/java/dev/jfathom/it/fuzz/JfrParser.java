package dev.jfathom.it.fuzz;

import dev.jfathom.core.profile.Selection;
import dev.jfathom.formats.ProfileReader;
import dev.jfathom.it.harness.AsyncProfiler;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** JFR files, through to every format. The input is such a file. */
final class JfrParser implements Parser {
  private final Path file;

  JfrParser(Path folder) {
    file = folder.resolve("profile.jfr");
  }

  @Override
  public List<byte[]> examples() throws IOException {
    return List.of(
        Files.readAllBytes(Project.ROOT.resolve("formats/src/test/resources/jfr/version-1.jfr")));
  }

  @Override
  public List<byte[]> freshExamples() throws IOException {
    AsyncProfiler.unpack();
    return List.of(
        recordedWith("-XX:StartFlightRecording=settings=profile,filename=" + file),
        recordedWith(
            "-agentpath:%s=start,event=itimer,wall=50ms,alloc=1m,lock=0,file=%s"
                .formatted(AsyncProfiler.LIBRARY, file)));
  }

  @Override
  public boolean read(byte[] input) throws IOException {
    return Conversions.write(
        ProfileReader.read(Files.write(file, input), Selection.ALL, _ -> {}), input);
  }

  private byte[] recordedWith(String flag) throws IOException {
    Command.of(Jdk.current().command(List.of(flag), "Contended", 0.1)).run().succeeded();
    return Files.readAllBytes(file);
  }
}
