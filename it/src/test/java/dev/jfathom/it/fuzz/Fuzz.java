package dev.jfathom.it.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What Jazzer calls; see {@code scripts/fuzz}. */
public final class Fuzz {
  private static Parser parser;

  private Fuzz() {}

  /** The arguments are a parser's name, the corpus to add its examples to, and a scratch folder. */
  public static void fuzzerInitialize(String[] args) throws IOException {
    parser = Parser.named(args[0], Path.of(args[2]));
    List<byte[]> examples = new ArrayList<>(parser.examples());
    examples.addAll(parser.freshExamples());
    for (int i = 0; i < examples.size(); i++) {
      Files.write(Path.of(args[1], "example-" + i), examples.get(i));
      // Classes are instrumented as they load, which must not count as a hang.
      Trial.run(parser, examples.get(i));
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Trial.run(parser, input);
  }
}
