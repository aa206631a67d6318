package dev.jfathom.it.harness;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** Where the build has put things. */
public final class Project {
  public static final Path ROOT = property("project.root");
  public static final Path LAUNCHER = ROOT.resolve("jfathom");

  /** The build folder of this module. */
  public static final Path BUILD = property("it.build");

  /** The jar that this Maven run packaged. */
  public static final Path JAR =
      ROOT.resolve("cli").resolve(ROOT.resolve("it").relativize(BUILD)).resolve("jfathom.jar");

  /** The class path of the programs in {@code it/src/main}. */
  public static final Path WORKLOADS = BUILD.resolve("classes");

  /** The folder of the jars that Database and WebServer need. */
  public static final Path WORKLOAD_LIBRARIES = BUILD.resolve("workload-libraries");

  /** The source tree that CompileLoop compiles. */
  public static final Path COMPILE_LOOP_INPUT = BUILD.resolve("compile-loop-input");

  private Project() {}

  private static Path property(String name) {
    return Path.of(requireNonNull(System.getProperty(name), name + " is set by Maven"));
  }
}
