package dev.jfathom;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Facts about the library itself. To use it, start at {@link Target} or {@link Recording}. */
public final class Jfathom {
  private Jfathom() {}

  /** Returns the version of this library, such as {@code 1.2.0}. */
  public static String version() {
    try (InputStream in = requireNonNull(Jfathom.class.getResourceAsStream("version.txt"))) {
      return new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
