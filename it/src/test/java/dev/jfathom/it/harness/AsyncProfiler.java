package dev.jfathom.it.harness;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The peer that jfathom is compared with. */
public final class AsyncProfiler {
  public static final Path LIBRARY = Project.BUILD.resolve("libasyncProfiler.so");

  private AsyncProfiler() {}

  /** Puts its agent at {@link #LIBRARY}. */
  public static void unpack() throws IOException {
    String cpu = System.getProperty("os.arch").equals("aarch64") ? "arm64" : "x64";
    String resource = "/linux-" + cpu + "/" + LIBRARY.getFileName();
    try (InputStream in =
        requireNonNull(AsyncProfiler.class.getResourceAsStream(resource), resource)) {
      Files.copy(in, LIBRARY, REPLACE_EXISTING);
    }
  }
}
