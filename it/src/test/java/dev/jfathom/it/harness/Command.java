package dev.jfathom.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** A command line with its environment, ready to start. */
public final class Command {
  private final ProcessBuilder builder;

  private Command(List<String> words) {
    builder = new ProcessBuilder(words);
    // A JVM announces these on stderr, which the tests compare.
    without("JAVA_TOOL_OPTIONS").without("JDK_JAVA_OPTIONS").without("_JAVA_OPTIONS");
    // A launcher that this command runs takes the jar under test, and builds nothing.
    with("JFATHOM_JAR", Project.JAR);
  }

  /** Each word is turned into text; a collection is flattened into its elements. */
  public static Command of(Object... words) {
    return new Command(words(words));
  }

  /** The real {@code ./jfathom} with these arguments. */
  public static Command jfathom(Object... arguments) {
    return jfathomBehind(List.of(), arguments);
  }

  /** The same, as the command of a wrapper such as {@code env}. */
  public static Command jfathomBehind(List<?> wrapper, Object... arguments) {
    ClassArchive.ensure();
    return of(wrapper, Project.LAUNCHER, words(arguments));
  }

  /** The AOT cache of the jar under test, for a test that starts it without the launcher. */
  public static Path recordingCache() {
    ClassArchive.ensure();
    return Path.of(Project.JAR.toString().replaceFirst("\\.jar$", "-record.aot"));
  }

  public Command with(String variable, Object value) {
    builder.environment().put(variable, value.toString());
    return this;
  }

  public Command without(String variable) {
    builder.environment().remove(variable);
    return this;
  }

  public Command in(Path folder) {
    builder.directory(folder.toFile());
    return this;
  }

  /** Starts the command; the caller closes it. */
  public Running start() {
    try {
      return new Running(builder.start(), String.join(" ", builder.command()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs the command to its end, with no input. */
  public Result run() {
    return run("");
  }

  public Result run(String input) {
    try (Running running = start()) {
      running.type(input);
      return running.finish();
    }
  }

  public static List<String> words(Object... values) {
    List<String> words = new ArrayList<>();
    for (Object value : values) {
      if (value instanceof Collection<?> several) {
        words.addAll(words(several.toArray()));
      } else {
        words.add(value.toString());
      }
    }
    return words;
  }
}
