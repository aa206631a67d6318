package dev.jfathom.it.fuzz;

import dev.jfathom.elf.zstd.Zstd;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.DataFormatException;

/** The decompressor of sections. Each example holds the same number of bytes of a library. */
record ZstdParser(Path folder) implements Parser {
  private static final int SIZE = 4000;

  @Override
  public List<byte[]> examples() throws IOException {
    Machine.requireProgram("zstd");
    List<byte[]> examples = new ArrayList<>();
    for (byte[] library : Libraries.all(folder)) {
      Path content = Files.write(folder.resolve("content"), Arrays.copyOf(library, SIZE));
      for (String option : List.of("--fast", "-19", "--target-compressed-block-size=400")) {
        Command.of("zstd", "--quiet", "--force", option, content).run().succeeded();
        examples.add(Files.readAllBytes(folder.resolve("content.zst")));
      }
    }
    return examples;
  }

  @Override
  public boolean read(byte[] input) {
    try {
      Zstd.decompress(input, SIZE);
      return true;
    } catch (DataFormatException refused) {
      return false;
    }
  }
}
