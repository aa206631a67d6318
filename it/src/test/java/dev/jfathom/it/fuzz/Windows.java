package dev.jfathom.it.fuzz;

import java.util.ArrayList;
import java.util.List;

/**
 * Applies fuzz inputs to small parts of large files. An input's first byte picks a part, and the
 * rest overwrites the start of that part.
 */
final class Windows {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Window(byte[] file, int offset, int length) {}

  private final List<Window> windows = new ArrayList<>();

  void add(byte[] file, int offset, int length) {
    windows.add(new Window(file, offset, length));
  }

  /** The inputs that change nothing. */
  List<byte[]> examples() {
    List<byte[]> examples = new ArrayList<>();
    for (Window window : windows) {
      byte[] input = new byte[1 + window.length()];
      input[0] = (byte) examples.size();
      System.arraycopy(window.file(), window.offset(), input, 1, window.length());
      examples.add(input);
    }
    return examples;
  }

  byte[] fileFor(byte[] input) {
    if (input.length == 0) {
      return input;
    }
    Window window = windows.get(Byte.toUnsignedInt(input[0]) % windows.size());
    byte[] file = window.file().clone();
    System.arraycopy(input, 1, file, window.offset(), Math.min(input.length - 1, window.length()));
    return file;
  }
}
