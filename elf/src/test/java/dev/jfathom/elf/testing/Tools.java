package dev.jfathom.elf.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs the compiler and binutils, which make the fixtures and say what is in them. */
public final class Tools {
  private Tools() {}

  /** Skips the test on a machine that lacks something, but fails in CI. */
  public static void require(boolean present, String what) {
    if (!present) {
      assertThat(System.getenv("CI")).as("CI must have " + what).isNotEqualTo("true");
      abort("needs " + what);
    }
  }

  public static List<String> run(String... command) throws Exception {
    return pipe("", List.of(command));
  }

  /** The lines that a command prints when given this input. It must succeed. */
  public static List<String> pipe(String input, List<String> command) throws Exception {
    Path inputFile = Files.writeString(Files.createTempFile("jfathom", ".in"), input);
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectInput(inputFile.toFile()).redirectErrorStream(true);
    builder.environment().put("LC_ALL", "C");
    try {
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as("%s printed %s", command, output).isZero();
      return output.lines().toList();
    } catch (IOException e) {
      require(false, command.getFirst());
      throw e;
    } finally {
      Files.delete(inputFile);
    }
  }

  /** Compiles C, or the language that a {@code -x} among the flags names. */
  public static Path gcc(Path output, String source, String... flags) throws Exception {
    require(System.getProperty("os.arch").equals("amd64"), "an x86-64 machine");
    List<String> command = new ArrayList<>(List.of("gcc", "-O2", "-xc", "-o", output.toString()));
    command.addAll(List.of(flags));
    command.add("-");
    pipe(source, command);
    return output;
  }

  public static Path library(Path output, String source, String... flags) throws Exception {
    List<String> all = new ArrayList<>(List.of("-shared", "-fPIC"));
    all.addAll(List.of(flags));
    return gcc(output, source, all.toArray(String[]::new));
  }

  /** The addresses of the symbols that a file defines, according to nm. */
  public static Map<String, Long> symbols(Path file, String... options) throws Exception {
    List<String> command = new ArrayList<>(List.of("nm", "--defined-only", file.toString()));
    command.addAll(List.of(options));
    Map<String, Long> addresses = new HashMap<>();
    for (String line : pipe("", command)) {
      String[] fields = line.split(" ", 3);
      if (!line.startsWith("nm:")) {
        addresses.put(fields[2], Long.parseUnsignedLong(fields[0], 16));
      }
    }
    return addresses;
  }

  /** Strips a file, and keeps one symbol in {@code .gnu_debugdata} as Fedora's packages do. */
  public static Path withMiniDebugInfo(Path file, String kept) throws Exception {
    String mini = file + ".mini";
    run("objcopy", "--only-keep-debug", file.toString(), mini);
    run("objcopy", "--strip-all", "--keep-symbol=" + kept, mini);
    run("xz", "-0", mini);
    run("objcopy", "--strip-all", "--add-section=.gnu_debugdata=" + mini + ".xz", file.toString());
    return file;
  }

  public static String resource(String name) throws IOException {
    try (InputStream in = Tools.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** A library that the compiler would link with, such as {@code libc.so.6}. */
  public static Path systemLibrary(String name) throws Exception {
    Path path = Path.of(run("gcc", "-print-file-name=" + name).getFirst());
    require(Files.exists(path), name);
    return path.toRealPath();
  }

  /** The JVM that runs the tests. */
  public static Path libjvm() {
    return Path.of(System.getProperty("java.home"), "lib/server/libjvm.so");
  }
}
