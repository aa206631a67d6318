package dev.jfathom.formats.collapsed;

import com.carrotsearch.hppc.ObjectIntHashMap;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.profile.ThreadState;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lines of frames joined by semicolons, a space and a count. */
public final class CollapsedReader {
  /** Bounds the rows that large counts are spread over. As nanoseconds it is 115 days. */
  private static final long MAX_TOTAL = 10_000_000_000_000_000L;

  private static final int QUOTED_CHARACTERS = 40;
  private static final String BYTE_ORDER_MARK = "\ufeff";
  private static final Pattern COUNT = Pattern.compile("\\d{1,18}");
  private static final Pattern THREAD = Pattern.compile("\\[(?:(.*) )?tid=(\\d{1,9})]");

  private final FrameTable frames = new FrameTable();
  private final StackTable stacks = new StackTable();
  private final Samples samples = new Samples();
  private final Map<ProfiledThread, Integer> threads = new LinkedHashMap<>();
  private final ObjectIntHashMap<String> callers = new ObjectIntHashMap<>();
  private final ObjectIntHashMap<String> leaves = new ObjectIntHashMap<>();
  private final Lines lines;
  private long total;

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

  private Profile read(String name) throws IOException {
    for (String line = lines.next(); line != null; line = lines.next()) {
      // Files that were joined have the mark in their middle.
      String text = (line.startsWith(BYTE_ORDER_MARK) ? line.substring(1) : line).strip();
      if (!text.isEmpty()) {
        addLine(text);
      }
    }
    if (samples.size() == 0) {
      throw new SetupException("it holds no samples; record again while the program works");
    }
    return new Profile(
        RecordingInfo.unknown(name),
        frames,
        stacks,
        threads(),
        List.of(new Series(Event.UNKNOWN, samples)));
  }

  /** Two names with one id are two threads. */
  private List<ProfiledThread> threads() {
    List<ProfiledThread> list = new ArrayList<>();
    threads.forEach(
        (thread, number) -> list.add(new ProfiledThread(0, thread.tid(), thread.name(), number)));
    return list;
  }

  private void addLine(String text) {
    int gap = Math.max(text.lastIndexOf(' '), text.lastIndexOf('\t'));
    long count = count(text, gap);
    String[] names = text.substring(0, gap).stripTrailing().split(";", -1);
    Matcher root = THREAD.matcher(names[0]);
    boolean hasThread = root.matches();
    int stack = stack(names, hasThread ? 1 : 0);
    int thread =
        threads.computeIfAbsent(hasThread ? thread(root) : ProfiledThread.ALL, _ -> threads.size());
    for (long left = count; left > 0; left -= Integer.MAX_VALUE) {
      int part = (int) Math.min(left, Integer.MAX_VALUE);
      samples.add(0, thread, stack, part, part, ThreadState.RUNNING);
    }
  }

  private long count(String text, int gap) {
    if (text.indexOf('\0') >= 0) {
      throw lines.problem("it is not text; give a JFR file, or collapsed stacks saved as UTF-8");
    }
    String digits = text.substring(gap + 1);
    if (gap < 0 || !COUNT.matcher(digits).matches()) {
      int shown = Math.max(0, text.length() - QUOTED_CHARACTERS);
      throw lines.problem(
          "'%s%s' is not frames, a space and a whole count, as in 'main;work 12'"
              .formatted(shown > 0 ? "..." : "", text.substring(shown)));
    }
    long count = Long.parseLong(digits);
    total += count;
    if (total > MAX_TOTAL) {
      throw lines.problem("the counts add up to more than the limit of 10^16; scale them down");
    }
    return count;
  }

  private int stack(String[] names, int first) {
    // Some tools end each frame with a semicolon, the last one too.
    int end = names[names.length - 1].isEmpty() ? names.length - 1 : names.length;
    int stack = StackTable.EMPTY;
    boolean atRoot = true;
    for (int index = first; index < end; index++) {
      String name = names[index];
      if (name.isEmpty()) {
        throw lines.problem("frame " + (index + 1) + " has no name; remove its semicolon");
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
