package dev.jfathom.cli.flags;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.view.ViewOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that say what to show of a profile, and how to name it. */
public final class ViewFlags {
  @Option(
      names = {"-t", "--threads"},
      description = "Split the profile by thread.")
  private boolean threads;

  @Option(names = "--processes", description = "Split the profile by process, if it has several.")
  private boolean processes;

  @Option(
      names = {"-s", "--simple"},
      description = "Name classes without their package.")
  private boolean simpleNames;

  @Option(
      names = {"-g", "--sig"},
      description = "Show method signatures.")
  private boolean signatures;

  @Option(
      names = {"-a", "--ann"},
      description =
          "Mark each method's tier: _[0] interpreted, _[1] C1 or tier 0, _[j] optimised, _[p]"
              + " precompiled, _[i] inlined.")
  private boolean annotate;

  @Option(
      names = {"-l", "--lib"},
      description = "Start native names with their library.")
  private boolean libraries;

  @Option(names = "--dot", description = "Write java.lang.Thread, not java/lang/Thread.")
  private boolean dotted;

  @Option(names = "--lines", description = "Show line numbers.")
  private boolean lines;

  @Option(names = "--physical", description = "Leave out inlined frames.")
  private boolean physical;

  @Option(
      names = {"-I", "--include"},
      paramLabel = "PATTERN",
      description =
          "Keep only stacks with a frame that matches. The pattern may start or end with *."
              + " Repeatable.")
  private List<String> include = new ArrayList<>();

  @Option(
      names = {"-X", "--exclude"},
      paramLabel = "PATTERN",
      description = "Drop stacks with a frame that matches. Repeatable.")
  private List<String> exclude = new ArrayList<>();

  @Option(
      names = {"-j", "--jstackdepth"},
      paramLabel = "DEPTH",
      description = "Keep only this many of the innermost frames.")
  private int maxDepth = ViewOptions.DEFAULT.maxDepth();

  @Option(names = "--total", description = "Count nanoseconds, bytes or events instead of samples.")
  private boolean total;

  @Option(names = "--reverse", description = "Start stacks at the innermost frame.")
  private boolean reverse;

  @Option(
      names = "--minwidth",
      paramLabel = "PERCENT",
      description = "Hide the frames of a flame graph that are narrower than this.")
  private double minWidth = ViewOptions.DEFAULT.minWidth();

  @Option(
      names = "--title",
      paramLabel = "TEXT",
      description = "The heading. Default: the program's name.")
  private String title = ViewOptions.DEFAULT.title();

  @Option(
      names = "--source",
      paramLabel = "DIR",
      description =
          "Show the source code of hot lines in an HTML page, reading it from this folder."
              + " Repeatable.")
  private List<Path> sources = new ArrayList<>();

  public ViewOptions options() {
    for (Path folder : sources) {
      if (!Files.isDirectory(folder)) {
        throw new SetupException(
            SafeText.of(folder.toString())
                + " is not a folder: give --source a project's folder, or a root of its sources");
      }
    }
    return ViewOptions.builder()
        .threads(threads)
        .processes(processes)
        .simpleNames(simpleNames)
        .signatures(signatures)
        .annotate(annotate)
        .libraries(libraries)
        .dotted(dotted)
        .lines(lines)
        .physical(physical)
        .include(include)
        .exclude(exclude)
        .maxDepth(maxDepth)
        .total(total)
        .reverse(reverse)
        .minWidth(minWidth)
        .title(title)
        .sources(sources)
        .build();
  }
}
