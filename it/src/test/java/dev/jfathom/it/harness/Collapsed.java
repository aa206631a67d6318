package dev.jfathom.it.harness;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** A profile in the collapsed format, to ask questions of. */
public record Collapsed(List<Stack> stacks) {
  private static final int STACKS_SHOWN = 20;

  /** One line: frames from the root to the leaf, and how many samples had them. */
  public record Stack(List<String> frames, long count) {
    public String root() {
      return frames.getFirst();
    }

    public String leaf() {
      return frames.getLast();
    }

    /** Whether these frames occur next to each other, callers first. */
    public boolean has(String... neighbours) {
      return Collections.indexOfSubList(frames, List.of(neighbours)) >= 0;
    }

    /** Whether the whole name of some frame matches a regular expression. */
    public boolean hasMatch(String regex) {
      return frames.stream().anyMatch(frame -> frame.matches(regex));
    }

    @Override
    public String toString() {
      return String.join(";", frames) + " " + count;
    }
  }

  public static Collapsed parse(String text) {
    return new Collapsed(text.lines().map(Collapsed::parseLine).toList());
  }

  public static Collapsed read(Path file) {
    try {
      return parse(Files.readString(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long total() {
    return stacks.stream().mapToLong(Stack::count).sum();
  }

  public Collapsed where(Predicate<Stack> condition) {
    return new Collapsed(stacks.stream().filter(condition).toList());
  }

  /** The stacks in which these frames occur next to each other, callers first. */
  public Collapsed under(String... neighbours) {
    return where(stack -> stack.has(neighbours));
  }

  /** Of a profile whose stacks start with their threads: those of the threads with this name. */
  public Collapsed thread(String name) {
    return where(stack -> stack.root().startsWith("[" + name + " tid="));
  }

  /** The share of the samples, from 0 to 1, that meet a condition. Fails if there are none. */
  public double share(Predicate<Stack> condition) {
    if (total() == 0) {
      throw new AssertionError("there are no samples to take a share of");
    }
    return (double) where(condition).total() / total();
  }

  public double shareUnder(String... neighbours) {
    return share(stack -> stack.has(neighbours));
  }

  /** The heaviest stacks, for the message of a failed assertion. */
  @Override
  public String toString() {
    return stacks.stream()
        .sorted(comparingLong(Stack::count).reversed())
        .limit(STACKS_SHOWN)
        .map(Stack::toString)
        .collect(joining("\n", total() + " samples, the heaviest stacks being:\n", ""));
  }

  private static Stack parseLine(String line) {
    int space = line.lastIndexOf(' ');
    if (space < 0) {
      throw new AssertionError("not a collapsed stack: " + line);
    }
    List<String> frames = List.of(line.substring(0, space).split(";", -1));
    return new Stack(frames, Long.parseLong(line.substring(space + 1)));
  }
}
