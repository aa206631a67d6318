package dev.jfathom.core.view;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.RecordingInfo;
import java.nio.file.Path;
import java.util.List;

/**
 * What to show of a profile, and how to name it.
 *
 * @param threads {@code -t}: each stack starts with its thread
 * @param processes {@code --processes}: each stack starts with its process
 * @param simpleNames {@code -s}: classes without their package
 * @param signatures {@code -g}: descriptors and C++ arguments
 * @param annotate {@code -a}: a suffix says how a Java frame ran
 * @param libraries {@code -l}: native names start with their library
 * @param dotted {@code --dot}: {@code java.lang.Thread}, not {@code java/lang/Thread}
 * @param lines {@code --lines}: names end in their line number
 * @param physical {@code --physical}: no inlined frames
 * @param total {@code --total}: weights, such as nanoseconds or bytes, instead of samples
 * @param reverse {@code --reverse}: innermost frames first
 * @param include {@code -I}: if there are any, a stack needs a frame that matches one
 * @param exclude {@code -X}: a stack with a frame that matches one is left out
 * @param maxDepth {@code -j}: how many of the innermost frames to keep
 * @param minWidth {@code --minwidth}: flame graphs hide boxes below this percentage
 * @param title {@code --title}; empty for the program's name
 * @param sources {@code --source}: the folders in which the viewer's source text is looked for
 */
public record ViewOptions(
    boolean threads,
    boolean processes,
    boolean simpleNames,
    boolean signatures,
    boolean annotate,
    boolean libraries,
    boolean dotted,
    boolean lines,
    boolean physical,
    boolean total,
    boolean reverse,
    List<String> include,
    List<String> exclude,
    int maxDepth,
    double minWidth,
    String title,
    List<Path> sources) {

  public static final ViewOptions DEFAULT = builder().build();

  public ViewOptions {
    include = List.copyOf(include);
    exclude = List.copyOf(exclude);
    sources = List.copyOf(sources);
    if (maxDepth < 1) {
      throw new SetupException("a depth of " + maxDepth + " keeps no frame: give -j 1 or more");
    }
    if (!(minWidth >= 0 && minWidth <= 100)) {
      throw new SetupException(
          "a width of " + minWidth + " is not a percentage: give --minwidth from 0 to 100");
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Whether each stack starts with a frame for its thread, its process, or both in one. */
  public boolean splits() {
    return threads || processes;
  }

  /** The heading for a recording. */
  public String titleFor(RecordingInfo info) {
    return title.isEmpty() ? info.program() : title;
  }

  /** Starts with every switch off and no limit. */
  public static final class Builder {
    private boolean threads;
    private boolean processes;
    private boolean simpleNames;
    private boolean signatures;
    private boolean annotate;
    private boolean libraries;
    private boolean dotted;
    private boolean lines;
    private boolean physical;
    private boolean total;
    private boolean reverse;
    private List<String> include = List.of();
    private List<String> exclude = List.of();
    private int maxDepth = Integer.MAX_VALUE;
    private double minWidth;
    private String title = "";
    private List<Path> sources = List.of();

    private Builder() {}

    public Builder threads(boolean threads) {
      this.threads = threads;
      return this;
    }

    public Builder processes(boolean processes) {
      this.processes = processes;
      return this;
    }

    public Builder simpleNames(boolean simpleNames) {
      this.simpleNames = simpleNames;
      return this;
    }

    public Builder signatures(boolean signatures) {
      this.signatures = signatures;
      return this;
    }

    public Builder annotate(boolean annotate) {
      this.annotate = annotate;
      return this;
    }

    public Builder libraries(boolean libraries) {
      this.libraries = libraries;
      return this;
    }

    public Builder dotted(boolean dotted) {
      this.dotted = dotted;
      return this;
    }

    public Builder lines(boolean lines) {
      this.lines = lines;
      return this;
    }

    public Builder physical(boolean physical) {
      this.physical = physical;
      return this;
    }

    public Builder total(boolean total) {
      this.total = total;
      return this;
    }

    public Builder reverse(boolean reverse) {
      this.reverse = reverse;
      return this;
    }

    public Builder include(List<String> include) {
      this.include = include;
      return this;
    }

    public Builder exclude(List<String> exclude) {
      this.exclude = exclude;
      return this;
    }

    public Builder maxDepth(int maxDepth) {
      this.maxDepth = maxDepth;
      return this;
    }

    public Builder minWidth(double minWidth) {
      this.minWidth = minWidth;
      return this;
    }

    public Builder title(String title) {
      this.title = title;
      return this;
    }

    public Builder sources(List<Path> sources) {
      this.sources = sources;
      return this;
    }

    public ViewOptions build() {
      return new ViewOptions(
          threads,
          processes,
          simpleNames,
          signatures,
          annotate,
          libraries,
          dotted,
          lines,
          physical,
          total,
          reverse,
          include,
          exclude,
          maxDepth,
          minWidth,
          title,
          sources);
    }
  }
}
