package dev.jfathom.it.dotnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.coreclr.metadata.Metadata;
import dev.jfathom.coreclr.metadata.MethodNames;
import dev.jfathom.it.harness.Dotnet;
import dev.jfathom.pe.PeImage;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SignaturesTest {
  private static final int METHODS = 1000;

  @Test
  void aFunctionPointerEndsWithItsResult() throws IOException {
    byte[] assembly = Files.readAllBytes(new Dotnet(10).workloads().resolve("Workloads.dll"));
    MemoryReader memory = new MemoryReader(Memory.of(MemorySegment.ofArray(assembly)), Long.BYTES);
    Metadata metadata = Metadata.of(PeImage.at(memory, 0, PeImage.Placement.FLAT));

    assertThat(IntStream.range(1, METHODS).mapToObj(row -> MethodNames.of(metadata, 1, row)))
        .filteredOn(routine -> routine.name().equals("qsort"))
        .extracting(Routine::signature)
        .containsOnly("(int*, nint, nint, delegate*<int*,int*,int>)");
  }
}
