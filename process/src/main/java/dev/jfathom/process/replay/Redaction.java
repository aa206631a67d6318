package dev.jfathom.process.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.jfathom.core.frame.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Blanks what looks like a path or a setting, unless the walk needs it. Such text lies in dead
 * parts of a stack, and in the C heap beside the VM's structures. Any other secret stays.
 */
final class Redaction {
  /** Matches a run of text. An address has zero bytes, so it never matches. */
  private static final Pattern TEXT = Pattern.compile("[ -~]{8,}");

  /** Text that starts somewhere in a row of equally long arrays. */
  private record Text(List<byte[]> row, int start, String content) {
    void show(boolean shown) {
      int size = row.getFirst().length;
      for (int i = 0; i < content.length(); i++) {
        row.get((start + i) / size)[(start + i) % size] = shown ? (byte) content.charAt(i) : 0;
      }
    }
  }

  private Redaction() {}

  /**
   * The check must walk the fixture in its current state, and say whether it gives these frames.
   */
  static void apply(Fixture fixture, List<Frame> frames, BooleanSupplier stillReplays) {
    // Class names have slashes too. Exempting those of the frames saves replays to find them.
    List<String> names =
        frames.stream()
            .flatMap(frame -> Stream.of(frame.routine().owner(), frame.routine().signature()))
            .filter(Redaction::isSuspect)
            .distinct()
            .toList();
    List<Text> suspects =
        rowsOf(fixture).stream()
            .flatMap(Redaction::textsIn)
            .filter(text -> isSuspect(text.content()))
            .filter(text -> names.stream().noneMatch(text.content()::contains))
            .toList();
    blank(suspects, stillReplays);
  }

  private static void blank(List<Text> texts, BooleanSupplier stillReplays) {
    texts.forEach(text -> text.show(false));
    if (!stillReplays.getAsBoolean()) {
      texts.forEach(text -> text.show(true));
      if (texts.size() > 1) {
        blank(texts.subList(0, texts.size() / 2), stillReplays);
        blank(texts.subList(texts.size() / 2, texts.size()), stillReplays);
      }
    }
  }

  /** The stack, and each stretch of adjacent lines. */
  private static List<List<byte[]>> rowsOf(Fixture fixture) {
    List<List<byte[]>> rows = new ArrayList<>();
    rows.add(List.of(fixture.stack));
    long rowEnd = -1;
    for (long address : fixture.memory().addresses()) {
      byte[] line = fixture.memory().line(address);
      if (address != rowEnd) {
        rows.add(new ArrayList<>());
      }
      rows.getLast().add(line);
      rowEnd = address + line.length;
    }
    return rows;
  }

  private static Stream<Text> textsIn(List<byte[]> row) {
    String all = row.stream().map(bytes -> new String(bytes, ISO_8859_1)).collect(joining());
    return TEXT.matcher(all).results().map(found -> new Text(row, found.start(), found.group()));
  }

  private static boolean isSuspect(String text) {
    return text.contains("/") || text.contains("=");
  }
}
