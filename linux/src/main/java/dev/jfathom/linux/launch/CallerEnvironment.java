package dev.jfathom.linux.launch;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jfathom.linux.sys.CFunction;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * The environment that jfathom was called with, as {@code NAME=value} with one char for each byte.
 *
 * <p>The start script changes some variables for our own JVM, and leaves the caller's state of each
 * in {@code JFATHOM_CALLER_NAME}: empty if it was unset, else an equals sign and the value.
 */
final class CallerEnvironment {
  private static final String SET_ASIDE = "JFATHOM_CALLER_";

  private CallerEnvironment() {}

  static List<String> read() {
    List<String> ours = new ArrayList<>();
    MemorySegment environ =
        unbounded(MemorySegment.ofAddress(CFunction.pointerVariable("environ")));
    for (int i = 0; environ.getAtIndex(ADDRESS, i).address() != 0; i++) {
      ours.add(unbounded(environ.getAtIndex(ADDRESS, i)).getString(0, ISO_8859_1));
    }
    return restore(ours);
  }

  static List<String> restore(List<String> ours) {
    List<String> callers = new ArrayList<>(ours);
    for (String variable : ours) {
      int equals = variable.indexOf('=');
      if (variable.startsWith(SET_ASIDE) && equals >= 0) {
        String name = variable.substring(SET_ASIDE.length(), equals);
        String state = variable.substring(equals + 1);
        callers.remove(variable);
        callers.removeIf(other -> other.startsWith(name + "="));
        if (!state.isEmpty()) {
          callers.add(name + state);
        }
      }
    }
    return callers;
  }

  private static MemorySegment unbounded(MemorySegment pointer) {
    return pointer.reinterpret(Long.MAX_VALUE);
  }
}
