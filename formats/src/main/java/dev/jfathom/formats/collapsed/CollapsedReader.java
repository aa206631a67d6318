package dev.jfathom.formats.collapsed;

import com.carrotsearch.hppc.ObjectIntHashMap;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads lines of frames joined by semicolons, a space and a count. The lines of {@code
 * difffolded.pl} have two counts, before and after.
 */
public final class CollapsedReader {
  /**
   * A frame's name can also end in a space and a number. So a file is taken to have two counts per
   * line only if this many lines at its start all appear to have two.
   */
  private static final int DECIDING_LINES = 1000;

  private static final String BEFORE = "before";
  private static final String AFTER = "after";
  private static final int QUOTED_CHARACTERS = 40;
  private static final String BYTE_ORDER_MARK = "\ufeff";
  private static final Pattern THREAD = Pattern.compile("\\[(?:(.*) )?tid=(\\d{1,9})]");

  /** A line, divided at its last space or tab. */
  private record Line(long number, String start, String lastWord) {
    static Line of(long number, String text) {
      int gap = Math.max(text.lastIndexOf(' '), text.lastIndexOf('\t'));
      return new Line(number, text.substring(0, gap + 1).stripTrailing(), text.substring(gap + 1));
    }

    boolean hasCount() {
      return !start.isEmpty() && Counts.isNumber(lastWord);
    }

    Line withoutLastWord() {
      return of(number, start);
    }

    SetupException problem(String cause) {
      return Lines.problem(number, cause);
    }
  }

  private final FrameTable frames = new FrameTable();
  private final StackTable stacks = new StackTable();
  private final Counts counts = new Counts();
  private final Counts countsBefore = new Counts();
  private final Map<ProfiledThread, Integer> threads = new LinkedHashMap<>();
  private final ObjectIntHashMap<String> callers = new ObjectIntHashMap<>();
  private final ObjectIntHashMap<String> leaves = new ObjectIntHashMap<>();
  private final Lines lines;
  private boolean twoCounts;

  private CollapsedReader(InputStream in) {
    lines = new Lines(in);
  }

  /**
   * Reads to the end. The profile has no times, and its info nothing but the name.
   *
   * @throws SetupException with the number of the first bad line, and the cause
   */
  public static Profile read(InputStream in, String name) throws IOException {
    return new CollapsedReader(in).read(name);
  }

  /** Whether a profile is from lines with two counts. Its series are then after and before. */
  public static boolean hasTwoCounts(Profile profile) {
    return !profile.info().isTimed()
        && profile.series().size() == 2
        && profile.series().getLast().event().name().startsWith(BEFORE);
  }

  private Profile read(String name) throws IOException {
    List<Line> opening = new ArrayList<>();
    Line line = next();
    while (line != null && opening.size() < DECIDING_LINES && line.withoutLastWord().hasCount()) {
      opening.add(line);
      line = next();
    }
    twoCounts = !opening.isEmpty() && (line == null || opening.size() == DECIDING_LINES);
    opening.forEach(this::add);
    for (; line != null; line = next()) {
      add(line);
    }
    return profile(name);
  }

  /** The next line that is neither blank nor a comment; null at the end. */
  private @Nullable Line next() throws IOException {
    for (String raw = lines.next(); raw != null; raw = lines.next()) {
      // Concatenated files can have a byte order mark at the start of any line.
      String text = (raw.startsWith(BYTE_ORDER_MARK) ? raw.substring(1) : raw).strip();
      Line line = Line.of(lines.number(), text);
      if (text.indexOf('\0') >= 0) {
        throw line.problem("it is not text; give a JFR file, or collapsed stacks saved as UTF-8");
      }
      if (text.isEmpty() || isComment(text, line)) {
        continue;
      }
      if (!line.hasCount()) {
        int shown = Math.max(0, text.length() - QUOTED_CHARACTERS);
        throw line.problem(
            "'%s%s' is not a stack followed by a space and a count, as in 'main;work 12'"
                .formatted(shown > 0 ? "..." : "", text.substring(shown)));
      }
      return line;
    }
    return null;
  }

  /**
   * Whether a line is a comment. A frame's name can start with '#' too, as in {@code #worker;run
   * 3}.
   */
  private static boolean isComment(String text, Line line) {
    if (!text.startsWith("#")) {
      return false;
    }
    boolean isStack =
        line.hasCount()
            && text.charAt(1) != '#'
            && !Character.isWhitespace(text.charAt(1))
            && text.contains(";");
    return !isStack;
  }

  private Profile profile(String name) {
    long scale = Math.max(counts.scale(), countsBefore.scale());
    List<Series> series = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    String main = twoCounts ? AFTER : Event.UNKNOWN.name();
    series.add(new Series(Event.scaledCounts(main, scale), counts.samples(scale)));
    if (twoCounts) {
      series.add(new Series(Event.scaledCounts(BEFORE, scale), countsBefore.samples(scale)));
      findings.add(Finding.of(new Detail.TwoCounts()));
    }
    if (scale > 1) {
      findings.add(Finding.of(new Detail.CountsScaled(scale)));
    }
    if (series.stream().allMatch(one -> one.samples().size() == 0)) {
      throw new SetupException("it has no samples; record again while the program works");
    }
    RecordingInfo info = RecordingInfo.unknown(name).withFindings(findings);
    return new Profile(info, frames, stacks, threads(), series);
  }

  /** A thread id that appears with two names gives two threads. */
  private List<ProfiledThread> threads() {
    List<ProfiledThread> list = new ArrayList<>();
    threads.forEach(
        (thread, number) -> list.add(new ProfiledThread(0, thread.tid(), thread.name(), number)));
    return list;
  }

  private void add(Line line) {
    Line first = twoCounts ? line.withoutLastWord() : line;
    if (!first.hasCount()) {
      throw line.problem("it has one count, and the lines before it have two");
    }
    String[] names = first.start().split(";", -1);
    Matcher root = THREAD.matcher(names[0]);
    boolean hasThread = root.matches();
    int stack = stack(line, names, hasThread ? 1 : 0);
    int thread =
        threads.computeIfAbsent(hasThread ? thread(root) : ProfiledThread.ALL, _ -> threads.size());
    if (!counts.add(thread, stack, line.lastWord())
        || (twoCounts && !countsBefore.add(thread, stack, first.lastWord()))) {
      throw line.problem(Counts.TOO_LARGE);
    }
  }

  private int stack(Line line, String[] names, int first) {
    // Some tools end each frame with a semicolon, the last one too.
    int end = names[names.length - 1].isEmpty() ? names.length - 1 : names.length;
    int stack = StackTable.EMPTY;
    boolean atRoot = true;
    for (int index = first; index < end; index++) {
      String name = names[index];
      if (name.isEmpty()) {
        throw line.problem("frame " + (index + 1) + " has no name; remove its semicolon");
      }
      atRoot = atRoot && (isBracketed(name) || isUnsampled(stack));
      int frame = atRoot ? frames.intern(Frame.marker(name)) : code(name, index == end - 1);
      stack = stacks.push(stack, frame);
    }
    return stack;
  }

  private boolean isUnsampled(int stack) {
    return stack != StackTable.EMPTY && frames.get(stacks.frame(stack)).equals(Markers.UNSAMPLED);
  }

  private int code(String name, boolean innermost) {
    ObjectIntHashMap<String> known = innermost ? leaves : callers;
    int frame = known.getOrDefault(name, -1);
    if (frame < 0) {
      frame = frames.intern(FrameParser.parse(name, innermost));
      known.put(name, frame);
    }
    return frame;
  }

  private static boolean isBracketed(String name) {
    return name.startsWith("[") && name.endsWith("]") && !name.endsWith("_[k]");
  }

  private static ProfiledThread thread(Matcher root) {
    String name = root.group(1);
    return new ProfiledThread(0, Integer.parseInt(root.group(2)), name == null ? "" : name);
  }
}
