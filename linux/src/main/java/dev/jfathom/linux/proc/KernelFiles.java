package dev.jfathom.linux.proc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Reads files that may vanish or be forbidden at any moment; those read as empty. */
final class KernelFiles {
  /**
   * The most that is read of a file: several times the largest command line, and room for a quarter
   * of a million mappings.
   */
  private static final int MAX_SIZE = 32 << 20;

  private KernelFiles() {}

  static String text(String path) {
    return text(path, UTF_8);
  }

  static String text(String path, Charset charset) {
    try (InputStream in = new FileInputStream(path)) {
      return new String(in.readNBytes(MAX_SIZE), charset);
    } catch (IOException goneOrForbidden) {
      return "";
    }
  }

  static Optional<String> link(String path) {
    try {
      return Optional.of(Files.readSymbolicLink(Path.of(path)).toString());
    } catch (IOException goneOrForbidden) {
      return Optional.empty();
    }
  }

  /** The entries of a folder whose names are numbers. */
  static int[] numbers(String folder) {
    String[] names = new File(folder).list();
    if (names == null) {
      return new int[0];
    }
    int[] numbers = new int[names.length];
    int count = 0;
    for (String name : names) {
      if (Character.isDigit(name.charAt(0))) {
        numbers[count++] = Integer.parseInt(name);
      }
    }
    return Arrays.copyOf(numbers, count);
  }

  /** The pieces between separators. A separator at the very end starts no piece. */
  static List<String> split(String text, char separator) {
    List<String> pieces = new ArrayList<>();
    for (int start = 0; start < text.length(); ) {
      int found = text.indexOf(separator, start);
      int end = found < 0 ? text.length() : found;
      pieces.add(text.substring(start, end));
      start = end + 1;
    }
    return pieces;
  }
}
