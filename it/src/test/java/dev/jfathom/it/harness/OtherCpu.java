package dev.jfathom.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The CPUs that an x86-64 machine has cross compilers and root folders for. */
public enum OtherCpu {
  I386("i686-linux-gnu", "i386", "ld-linux.so.2"),
  ARM32("arm-linux-gnueabihf", "armhf", "ld-linux-armhf.so.3"),
  AARCH64("aarch64-linux-gnu", "arm64", "ld-linux-aarch64.so.1");

  private final String triple;
  private final String debianName;
  private final String loader;

  OtherCpu(String triple, String debianName, String loader) {
    this.triple = triple;
    this.debianName = debianName;
    this.loader = loader;
  }

  /** Debian's HotSpot 17 for i386, which runs directly on the machine's own 32-bit libraries. */
  public static Jdk i386Jdk() {
    Jdk jdk = new Jdk(17, Path.of(I386.root() + I386.javaHome()));
    Machine.require(
        Files.exists(jdk.java()) && Files.exists(Path.of("/usr/lib32/libstdc++.so.6")),
        "an i386 JVM (scripts/guest-root i386, and the packages lib32stdc++6 and lib32z1)");
    requireI386Kernel(Path.of("/lib", I386.loader));
    return jdk;
  }

  /** This CPU's root folder, as scripts/guest-root creates it. */
  public Path root() {
    String cache =
        Optional.ofNullable(System.getenv("XDG_CACHE_HOME"))
            .orElse(System.getenv("HOME") + "/.cache");
    return Path.of(cache, "jfathom/roots", name().toLowerCase(Locale.ROOT));
  }

  /** The JDK's home within the root folder. */
  public String javaHome() {
    return "/usr/lib/jvm/java-17-openjdk-" + debianName;
  }

  public String compiler() {
    return triple + "-gcc";
  }

  /** Compiles {@code shapes.c} into a folder, with copies of the libraries that it then loads. */
  public Path buildShapes(Path folder, String... flags) throws IOException {
    return buildShapes(folder, folder, flags);
  }

  /** The same, for a program that runs once the folder has been copied to its home. */
  public Path buildShapes(Path folder, Path home, String... flags) throws IOException {
    copyLibraries(folder);
    if (this == I386) {
      requireI386Kernel(folder.resolve(loader));
    }
    Path program = folder.resolve("shapes");
    Command.of(
            List.of(compiler(), "-pthread", "-o", program),
            List.of(flags),
            "-ffile-prefix-map=" + Project.ROOT + "=.",
            "-Wl,--dynamic-linker=" + home.resolve(loader) + ",-rpath," + home,
            Project.ROOT.resolve("it/src/main/c/shapes.c"))
        .run()
        .succeeded();
    return program;
  }

  /** Compiles a program of {@code it/src/main/c} into a folder, linked statically. */
  public Path buildStatic(String name, Path folder) throws IOException {
    copyLibraries(folder);
    if (this == I386) {
      requireI386Kernel(folder.resolve(loader));
    }
    Path program = folder.resolve(name);
    Path source = Project.ROOT.resolve("it/src/main/c/" + name + ".c");
    Command.of(compiler(), "-O1", "-static", "-pthread", "-o", program, source).run().succeeded();
    return program;
  }

  /** Those that {@code shapes.c} loads. */
  public void copyLibraries(Path folder) throws IOException {
    Machine.requireProgram(compiler());
    for (String library : List.of(loader, "libc.so.6", "libgcc_s.so.1")) {
      Files.copy(Path.of("/usr", triple, "lib", library), folder.resolve(library));
    }
  }

  private static void requireI386Kernel(Path loader) {
    Machine.require(
        Command.of("sh", "-c", "\"$0\" --version", loader).run().status() == 0,
        "a kernel that runs i386 programs");
  }
}
