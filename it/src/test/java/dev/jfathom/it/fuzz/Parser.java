package dev.jfathom.it.fuzz;

import dev.jfathom.core.SetupException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A reader of untrusted bytes, as both the property test and Jazzer drive it. */
interface Parser {
  /** Valid inputs, which are the same in each run. */
  List<byte[]> examples() throws IOException;

  /** More of them for Jazzer alone, since they differ from run to run. */
  default List<byte[]> freshExamples() throws IOException {
    return List.of();
  }

  /**
   * Reads the input and uses the result as jfathom would.
   *
   * @return whether something that the examples hold was found in it
   * @throws SetupException if it is refused; any other exception is a bug
   */
  boolean read(byte[] input) throws IOException;

  /** What one input may allocate in all, garbage included. */
  default long maxAllocation() {
    return 96 << 20;
  }

  /** The folder is empty, and for the parser's own use. */
  static Parser named(String name, Path folder) throws IOException {
    return switch (name) {
      case "elf" -> new ElfParser(folder);
      case "unwind" -> new UnwindTableParser(folder);
      case "demangler" -> new NameParser();
      case "zstd" -> new ZstdParser(folder);
      case "core" -> new CoreParser(folder);
      case "vmstructs" -> new VmStructsParser();
      case "assembly" -> new AssemblyParser();
      case "smap" -> new SmapParser();
      case "dump" -> new JvmDumpParser(folder);
      case "collapsed" -> new CollapsedParser();
      case "jfr" -> new JfrParser(folder);
      case "fixture" -> new FixtureParser(folder);
      default -> throw new IllegalArgumentException("no parser is called " + name);
    };
  }
}
