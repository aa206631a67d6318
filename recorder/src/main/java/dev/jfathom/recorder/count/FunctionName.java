package dev.jfathom.recorder.count;

import static java.util.stream.Collectors.joining;

import dev.jfathom.core.SetupException;
import dev.jfathom.elf.symbols.EntryPoint;
import dev.jfathom.linux.perf.Trigger;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A native function as users name it: {@code malloc}, {@code os::malloc} or {@code libz:inflate}.
 *
 * @param library the start of its file's name; empty for any
 * @param symbolPrefix its symbol; for C++, the part before the parameters
 */
record FunctionName(String library, String symbolPrefix, boolean hasOverloads) {
  private static final int MAX_LENGTH = 1024;
  private static final String SCOPE = "::";
  private static final Pattern FORM =
      Pattern.compile("(?:([\\w.+-]+):)?([A-Za-z_][\\w$]*+(?:::[A-Za-z_]\\w*+)*+)");

  /** Throws a {@link SetupException} if the text is not a valid function name. */
  static FunctionName parse(String text) {
    Matcher form = FORM.matcher(text);
    if (text.length() > MAX_LENGTH || !form.matches()) {
      throw new SetupException(
          "it is no event (see jfathom list), nor the name of a native function, such as malloc,"
              + " os::malloc or libz.so:inflate");
    }
    String library = form.group(1) == null ? "" : form.group(1);
    String function = form.group(2);
    if (!function.contains(SCOPE)) {
      return new FunctionName(library, function, false);
    }
    String mangled =
        Stream.of(function.split(SCOPE))
            .map(part -> part.length() + part)
            .collect(joining("", "_ZN", "E"));
    return new FunctionName(library, mangled, true);
  }

  /** {@code libc} matches {@code libc.so.6} and {@code libc-2.17.so}, but not {@code libcap.so}. */
  boolean mayBeIn(String fileName) {
    return library.isEmpty()
        || fileName.equals(library)
        || fileName.startsWith(library + ".")
        || fileName.startsWith(library + "-");
  }

  /**
   * Picks from the functions whose symbols have the prefix: the exported ones, if there are any.
   *
   * @throws SetupException if they cannot be watched
   */
  List<EntryPoint> choose(List<EntryPoint> candidates) {
    List<EntryPoint> named = candidates.stream().filter(f -> isSymbol(f.name())).toList();
    boolean exported = named.stream().anyMatch(function -> !function.local());
    Map<Long, EntryPoint> byAddress = new TreeMap<>();
    for (EntryPoint function : named) {
      if (function.indirect()) {
        throw new SetupException(
            "the loader picks one of several implementations for it: name the one that a CPU"
                + " profile shows, which takes the library's debug symbols");
      }
      if (!exported || !function.local()) {
        byAddress.putIfAbsent(function.address(), function);
      }
    }
    if (byAddress.size() > Trigger.MAX_BREAKPOINTS) {
      throw new SetupException(
          ("%d functions have that name, and there are %d debug registers: write"
                  + " LIBRARY:FUNCTION, or a mangled name such as %s")
              .formatted(byAddress.size(), Trigger.MAX_BREAKPOINTS, named.getFirst().name()));
    }
    return List.copyOf(byAddress.values());
  }

  /**
   * Whether a symbol that has the prefix is this function. One with a dot is not: it is a piece
   * that the compiler has split off.
   */
  private boolean isSymbol(String symbol) {
    return hasOverloads ? !symbol.contains(".") : symbol.equals(symbolPrefix);
  }
}
