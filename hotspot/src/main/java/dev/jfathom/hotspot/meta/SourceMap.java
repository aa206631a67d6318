package dev.jfathom.hotspot.meta;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Kotlin class's SMAP (JSR 45). The compiler numbers the code of inline functions with lines
 * beyond the end of the class's file, and the SMAP maps those to source lines:
 *
 * <pre>
 * *S Kotlin        where the code was written
 * *F
 * + 2 Lib.kt       file 2, followed by a line with its class
 * LibKt
 * *L
 * 8#2,5:35         lines 35 to 39 are lines 8 to 12 of file 2
 * *S KotlinDebug   where it was called from, with files of its own
 * ...
 * 22#1:35,5        lines 35 to 39 were inlined at line 22 of file 1
 * *E
 * </pre>
 */
public final class SourceMap {
  static final SourceMap NONE = new SourceMap(List.of(), List.of());
  static final String START = "SMAP\n";
  static final String END = "*E\n";

  /**
   * The most ranges in a map. A class file's line numbers have 16 bits, and each range has at least
   * one.
   */
  private static final int MAX_RANGES = 0xffff;

  /** The file name that Kotlin gives to code that it adds around an inlined lambda. */
  private static final String NO_FILE = "fake.kt";

  private static final Pattern FILE = Pattern.compile("(\\+ )?(\\d{1,9}) (.+)");
  private static final Pattern RANGE =
      Pattern.compile("(\\d{1,9})(?:#(\\d{1,9}))?(?:,(\\d{1,9}))?:(\\d{1,9})(?:,(\\d{1,9}))?");

  /** A place in the source. The line is 0 if there is none. */
  public record Place(String file, int line) {}

  /** From {@code first} on, each {@code step} lines map to one of {@code count} source lines. */
  private record Range(String file, int sourceLine, int count, int first, int step) {
    boolean contains(int line) {
      return line >= first && line - first < (long) count * step;
    }
  }

  private final List<Range> definitions;
  private final List<Range> calls;

  private SourceMap(List<Range> definitions, List<Range> calls) {
    this.definitions = definitions;
    this.calls = calls;
  }

  /** Skips whatever it cannot parse, so any text gives a map. */
  public static SourceMap parse(String text) {
    Map<String, List<Range>> strata =
        Map.of("*S Kotlin", new ArrayList<>(), "*S KotlinDebug", new ArrayList<>());
    Map<String, String> files = new HashMap<>();
    Matcher file = FILE.matcher("");
    Matcher range = RANGE.matcher("");
    List<Range> ranges = null;
    String section = "";
    String fileId = "0";
    for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
      String line = lines.next();
      if (line.startsWith("*")) {
        section = line;
        if (line.startsWith("*S ")) {
          ranges = strata.get(line);
          files = new HashMap<>();
        }
      } else if (section.equals("*F") && file.reset(line).matches()) {
        files.put(file.group(2), file.group(3));
        if (file.group(1) != null && lines.hasNext()) {
          lines.next(); // the file's class
        }
      } else if (section.equals("*L") && range.reset(line).matches()) {
        fileId = range.group(2) == null ? fileId : range.group(2);
        String name = files.get(fileId);
        if (name != null && ranges != null && ranges.size() < MAX_RANGES) {
          ranges.add(
              new Range(
                  name, number(range, 1), number(range, 3), number(range, 4), number(range, 5)));
        }
      }
    }
    return new SourceMap(
        strata.getOrDefault("*S Kotlin", List.of()),
        strata.getOrDefault("*S KotlinDebug", List.of()));
  }

  /**
   * The source position for a line of the class file; null if the map does not cover it. Code from
   * an inline function maps to the line of the call, since the frame has the caller's name.
   */
  public @Nullable Place placeOf(int line) {
    for (Range call : calls) {
      if (call.contains(line)) {
        return new Place(call.file(), call.sourceLine());
      }
    }
    for (Range range : definitions) {
      if (range.contains(line)) {
        return range.file().equals(NO_FILE)
            ? new Place(definitions.getFirst().file(), 0)
            : new Place(range.file(), range.sourceLine() + (line - range.first()) / range.step());
      }
    }
    return null;
  }

  /** An absent count or step is 1. */
  private static int number(Matcher matcher, int group) {
    String digits = matcher.group(group);
    return digits == null ? 1 : Integer.parseInt(digits);
  }
}
