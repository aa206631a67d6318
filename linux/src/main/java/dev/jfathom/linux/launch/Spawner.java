package dev.jfathom.linux.launch;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.sys.CFunction;
import dev.jfathom.linux.sys.Errno;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntSupplier;

/** Calls posix_spawn so that a command gets our caller's environment, descriptors and signals. */
final class Spawner {
  private static final CFunction SPAWN = new CFunction("posix_spawnp");
  private static final CFunction ACTIONS_INIT = new CFunction("posix_spawn_file_actions_init");
  private static final CFunction ADD_CLOSE = new CFunction("posix_spawn_file_actions_addclose");
  private static final CFunction ADD_DUP2 = new CFunction("posix_spawn_file_actions_adddup2");
  private static final CFunction ACTIONS_FREE = new CFunction("posix_spawn_file_actions_destroy");
  private static final CFunction ATTRIBUTES_INIT = new CFunction("posix_spawnattr_init");
  private static final CFunction SET_FLAGS = new CFunction("posix_spawnattr_setflags");
  private static final CFunction SET_MASK = new CFunction("posix_spawnattr_setsigmask");
  private static final CFunction SET_DEFAULTS = new CFunction("posix_spawnattr_setsigdefault");

  /** A size that is enough for any of the C library's opaque types. */
  private static final int OPAQUE_LONGS = 128;

  private static final int POSIX_SPAWN_SETSIGDEF = 4;
  private static final int POSIX_SPAWN_SETSIGMASK = 8;
  private static final int POSIX_SPAWN_SETSID = 0x80;

  /** Signals 32 and 33, which glibc keeps for itself and would leave ignored in the command. */
  private static final long RESERVED_SIGNALS = 3L << 31;

  private Spawner() {}

  /** Returns the pid once the program has been executed. */
  static int spawn(List<String> command) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment argv = strings(arena, CallerArguments.bytesOf(command));
      MemorySegment pid = arena.allocate(JAVA_INT);
      long actions = closeOurDescriptors(arena);
      long attributes = cleanSignals(arena);
      long environment = strings(arena, CallerEnvironment.read()).address();
      IntSupplier spawn =
          () ->
              SPAWN.call(
                  pid.address(),
                  argv.get(ADDRESS, 0).address(),
                  actions,
                  attributes,
                  argv.address(),
                  environment);
      int errno = CallerDescriptors.underCallersLimit(() -> CallerSignals.whileIgnoring(spawn));
      ACTIONS_FREE.call(actions, 0);
      if (errno != 0) {
        throw new SetupException(
            "cannot run " + SafeText.of(command.getFirst()) + ": " + explain(errno));
      }
      return pid.get(JAVA_INT, 0);
    }
  }

  /**
   * Starts a program in a new session, with no environment. It has only the given descriptors of
   * ours, as its 0, 1 and 2. Returns its pid, or the negated errno.
   */
  static int spawnAlone(List<String> command, List<Integer> standardDescriptors) {
    try (Arena arena = Arena.ofConfined()) {
      long actions = arena.allocate(JAVA_LONG, OPAQUE_LONGS).address();
      ACTIONS_INIT.call(actions, 0);
      for (int i = 0; i < standardDescriptors.size(); i++) {
        ADD_DUP2.call(actions, standardDescriptors.get(i), i, 0, 0, 0);
      }
      for (int descriptor : ProcessFiles.self().descriptors()) {
        if (descriptor >= standardDescriptors.size()) {
          ADD_CLOSE.call(actions, descriptor);
        }
      }
      long attributes = arena.allocate(JAVA_LONG, OPAQUE_LONGS).address();
      ATTRIBUTES_INIT.call(attributes, 0);
      SET_FLAGS.call(attributes, POSIX_SPAWN_SETSID);
      MemorySegment argv = strings(arena, command);
      MemorySegment pid = arena.allocate(JAVA_INT);
      long program = argv.get(ADDRESS, 0).address();
      long environment = strings(arena, List.of()).address();
      int errno =
          SPAWN.call(pid.address(), program, actions, attributes, argv.address(), environment);
      ACTIONS_FREE.call(actions, 0);
      return errno == 0 ? pid.get(JAVA_INT, 0) : -errno;
    }
  }

  /** An array of C strings that ends with a null pointer. */
  private static MemorySegment strings(Arena arena, List<String> strings) {
    MemorySegment array = arena.allocate(ADDRESS, strings.size() + 1L);
    for (int i = 0; i < strings.size(); i++) {
      byte[] bytes = strings.get(i).getBytes(ISO_8859_1);
      MemorySegment string = arena.allocate(bytes.length + 1L);
      array.setAtIndex(ADDRESS, i, string.copyFrom(MemorySegment.ofArray(bytes)));
    }
    return array;
  }

  /**
   * Makes the file actions that close our descriptors in the child, since the JVM opens most files
   * without close-on-exec.
   */
  private static long closeOurDescriptors(Arena arena) {
    long actions = arena.allocate(JAVA_LONG, OPAQUE_LONGS).address();
    ACTIONS_INIT.call(actions, 0);
    for (int descriptor : ProcessFiles.self().descriptors()) {
      if (!CallerDescriptors.includes(descriptor)) {
        ADD_CLOSE.call(actions, descriptor);
      }
    }
    return actions;
  }

  /**
   * Unblocks all signals, since Java threads block SIGQUIT. Ignored ones, as under nohup, stay so.
   */
  private static long cleanSignals(Arena arena) {
    long attributes = arena.allocate(JAVA_LONG, OPAQUE_LONGS).address();
    MemorySegment signals = arena.allocate(JAVA_LONG, OPAQUE_LONGS);
    ATTRIBUTES_INIT.call(attributes, 0);
    SET_MASK.call(attributes, signals.address());
    signals.set(JAVA_LONG, 0, RESERVED_SIGNALS);
    SET_DEFAULTS.call(attributes, signals.address());
    SET_FLAGS.call(attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    return attributes;
  }

  private static String explain(int errno) {
    return switch (errno) {
      case Errno.ENOENT, Errno.ENOTDIR ->
          "no such command; check its name, PATH and, for a script, its #! line";
      case Errno.EACCES -> "it is not executable; name a file that has execute permission";
      case Errno.ENOEXEC -> "it is not a program for this machine; a script needs a #! line";
      case Errno.E2BIG -> "its arguments are too long; shorten them";
      default -> "posix_spawn gave errno " + errno + "; check that it runs in a shell";
    };
  }
}
