package dev.jfathom.elf.core;

import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.elf.file.ByteRange;
import java.util.ArrayList;
import java.util.List;

/** The pairs of words that the kernel gave a program when it started. */
record AuxiliaryVector(ByteRange pairs) {
  private static final int AT_RANDOM = 25;
  private static final int AT_SYSINFO_EHDR = 33;

  /**
   * How far below the bytes that AT_RANDOM points to the vector is looked for on the stack. This
   * allows for the vector's own size and some padding.
   */
  private static final int MAX_DISTANCE_TO_RANDOM = 4096;

  private static final int MAX_VARIABLES = 1 << 16;
  private static final int MAX_ARGUMENTS = 1 << 13;
  private static final int MAX_ARGUMENT_LENGTH = 128 << 10;
  private static final int MAX_COMMAND_LENGTH = 8 << 20;

  /** The address of the vDSO; 0 if there is none. */
  long vdsoAddress() {
    return valueOf(AT_SYSINFO_EHDR);
  }

  /**
   * The program's arguments; empty if they cannot be read. The first thread's stack starts with:
   *
   * <pre>argc, argv..., 0, environment..., 0, this vector, padding, the AT_RANDOM bytes</pre>
   */
  List<String> commandLine(Memory memory) {
    int word = pairs.wordSize();
    MemoryReader stack = new MemoryReader(memory, word);
    long slot = addressIn(stack) - 2L * word;
    for (int i = 0; i < MAX_VARIABLES && stack.word(slot) != 0; i++) {
      slot -= word;
    }
    List<String> arguments = new ArrayList<>();
    long length = 0;
    while (arguments.size() < MAX_ARGUMENTS && length < MAX_COMMAND_LENGTH) {
      slot -= word;
      if (stack.word(slot) == arguments.size()) {
        return List.copyOf(arguments.reversed());
      }
      String argument = stack.string(stack.word(slot), MAX_ARGUMENT_LENGTH);
      if (argument == null) {
        break;
      }
      arguments.add(argument);
      length += argument.length();
    }
    return List.of();
  }

  /** The address of this vector on the stack; 0 if the stack has no copy of it. */
  private long addressIn(MemoryReader stack) {
    int word = pairs.wordSize();
    long random = valueOf(AT_RANDOM) & -word;
    for (long at = random; random != 0 && at > random - MAX_DISTANCE_TO_RANDOM; at -= word) {
      if (stack.word(at) == pairs.word(0) && stack.word(at + word) == pairs.word(word)) {
        return at;
      }
    }
    return 0;
  }

  private long valueOf(int type) {
    int word = pairs.wordSize();
    for (long at = 0; at + 2L * word <= pairs.size(); at += 2L * word) {
      if (pairs.word(at) == type) {
        return pairs.word(at + word);
      }
    }
    return 0;
  }
}
