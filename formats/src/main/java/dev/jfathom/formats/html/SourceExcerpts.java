package dev.jfathom.formats.html;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.view.View;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The source text of a page: the lines that have samples, and a few around each. */
final class SourceExcerpts {
  static final int MAX_CHARACTERS = 4_000_000;

  private static final int LINES_AROUND = 3;
  private static final int MAX_LINE_LENGTH = 240;

  private static final class Wanted {
    final Set<Integer> lines = new TreeSet<>();
    double samples;
  }

  private final Map<SourceName, Wanted> wanted = new LinkedHashMap<>();
  private final Map<SourceName, Integer> numbers = new LinkedHashMap<>();
  private final List<SortedMap<Integer, String>> excerpts = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  SourceExcerpts(List<Path> folders, List<View> views) throws IOException {
    if (!folders.isEmpty()) {
      views.forEach(this::want);
      Set<String> names =
          wanted.keySet().stream().map(SourceName::likelyFile).collect(Collectors.toSet());
      read(new SourceFolders(folders, names));
    }
  }

  /** The index into {@link #excerpts()}; -1 if the file was not found. */
  int numberOf(SourceName name) {
    return numbers.getOrDefault(name, -1);
  }

  /** For each file, its text by line number. */
  List<SortedMap<Integer, String>> excerpts() {
    return excerpts;
  }

  /** Sentences about what is missing. */
  List<String> notes() {
    return notes;
  }

  private void want(View view) {
    double[] byFrame = view.sumsByFrame(view::samples);
    for (int id = 0; id < byFrame.length; id++) {
      Frame frame = view.frames().get(id);
      if (byFrame[id] > 0 && frame.line() > 0) {
        Wanted file = wanted.computeIfAbsent(SourceName.of(frame), _ -> new Wanted());
        file.lines.add(frame.line());
        file.samples += byFrame[id];
      }
    }
  }

  private void read(SourceFolders folders) {
    if (folders.gaveUp()) {
      notes.add(
          "The folders of --source have too many files to search. Give more specific folders.");
    }
    var hottestFirst = new ArrayList<>(wanted.entrySet());
    hottestFirst.sort(Comparator.comparingDouble(file -> -file.getValue().samples));
    long characters = 0;
    for (var file : hottestFirst) {
      var excerpt = cut(folders.read(file.getKey()).orElse(""), file.getValue().lines);
      // The excerpt's string form includes the line numbers, which also take space in the page.
      characters += excerpt.toString().length();
      if (characters > MAX_CHARACTERS) {
        notes.add("The page has room for the source text of the hottest files only.");
        return;
      }
      if (!excerpt.isEmpty()) {
        numbers.put(file.getKey(), excerpts.size());
        excerpts.add(excerpt);
      }
    }
    if (excerpts.isEmpty()) {
      notes.add("The folders of --source have no file for any line that has samples.");
    }
  }

  private static SortedMap<Integer, String> cut(String text, Set<Integer> sampled) {
    List<String> lines = text.lines().toList();
    SortedMap<Integer, String> excerpt = new TreeMap<>();
    for (int line : sampled) {
      if (line <= lines.size()) {
        int last = Math.min(line + LINES_AROUND, lines.size());
        for (int at = Math.max(line - LINES_AROUND, 1); at <= last; at++) {
          excerpt.computeIfAbsent(at, number -> printable(lines.get(number - 1)));
        }
      }
    }
    return excerpt;
  }

  private static String printable(String line) {
    String shortened =
        line.codePointCount(0, line.length()) > MAX_LINE_LENGTH
            ? line.substring(0, line.offsetByCodePoints(0, MAX_LINE_LENGTH)) + "…"
            : line;
    return SafeText.of(shortened.stripTrailing().replace("\t", "    "));
  }
}
