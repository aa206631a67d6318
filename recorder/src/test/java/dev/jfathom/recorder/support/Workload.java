package dev.jfathom.recorder.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A running child that has printed its first line: by default {@code workload.c}. */
public final class Workload implements AutoCloseable {
  public static final String JAVA = System.getProperty("java.home") + "/bin/java";

  private static final Path PROGRAM = compile();

  private final Process process;
  private final String firstLine;

  public Workload(List<String> command) throws IOException {
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    firstLine = process.inputReader().readLine();
    assertThat(firstLine).startsWith("ready");
  }

  public static Workload start(String... arguments) throws IOException {
    return new Workload(command(arguments));
  }

  public static List<String> command(String... arguments) {
    return Stream.concat(Stream.of(PROGRAM.toString()), Stream.of(arguments)).toList();
  }

  /** A command that runs one of the tests' classes in a new JVM. */
  public static List<String> java(Class<?> main, String... arguments) {
    return Stream.concat(
            Stream.of(
                JAVA,
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()),
            Stream.of(arguments))
        .toList();
  }

  public int pid() {
    return (int) process.pid();
  }

  public int zombiePid() {
    return Integer.parseInt(firstLine.substring("ready ".length()));
  }

  public void addSpinner() throws IOException {
    process.getOutputStream().write('s');
    process.getOutputStream().flush();
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }

  private static Path compile() {
    try {
      Path program = Files.createDirectories(Path.of("target/native")).resolve("workload");
      String source = "src/test/resources/workload.c";
      Process gcc =
          new ProcessBuilder("gcc", "-O1", "-pthread", "-o", program.toString(), source)
              .redirectErrorStream(true)
              .start();
      String output = gcc.inputReader().readAllAsString();
      assertThat(gcc.onExit().join().exitValue()).as(output).isZero();
      return program.toAbsolutePath();
    } catch (IOException noCompiler) {
      throw new UncheckedIOException("the capture tests need gcc", noCompiler);
    }
  }
}
