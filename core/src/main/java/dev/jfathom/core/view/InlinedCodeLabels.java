package dev.jfathom.core.view;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.StackTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Names each {@link InlinedCode} marker after the method under it, as in {@code Main.loop [inlined
 * code]}, so that a table of methods has a row for each such method and not one for all of them.
 * The new marker lists the methods of all the markers that it replaces, the heaviest first.
 */
final class InlinedCodeLabels {
  private final Profile profile;
  private final ViewOptions options;
  private final Map<String, Map<Routine, Long>> weightsByHost = new HashMap<>();
  private final Map<String, Frame> labels = new HashMap<>();

  InlinedCodeLabels(Profile profile, ViewOptions options) {
    this.profile = profile;
    this.options = options;
    IntLongHashMap weightsByStack = new IntLongHashMap();
    Samples samples = profile.samples();
    for (int row = 0; row < samples.size(); row++) {
      int marked = Markers.upToInlinedCode(profile, samples.stack(row));
      if (marked != StackTable.EMPTY) {
        weightsByStack.addTo(marked, samples.weight(row));
      }
    }
    int[] stacks = weightsByStack.keys().toArray();
    Arrays.sort(stacks);
    for (int stack : stacks) {
      Map<Routine, Long> weights =
          weightsByHost.computeIfAbsent(hostOf(stack), _ -> new LinkedHashMap<>());
      for (Frame method : InlinedCode.methods(topOf(stack))) {
        weights.merge(method.routine(), weightsByStack.get(stack), Long::sum);
      }
    }
  }

  /** The labelled marker for a recorded stack that ends in the plain one. */
  Frame of(int stack) {
    return labels.computeIfAbsent(hostOf(stack), host -> InlinedCode.in(host, heaviestFirst(host)));
  }

  private List<Routine> heaviestFirst(String host) {
    return weightsByHost.getOrDefault(host, Map.of()).entrySet().stream()
        .sorted(Map.Entry.<Routine, Long>comparingByValue().reversed())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The name of the marker's caller; empty if the stack was cut there. */
  private String hostOf(int stack) {
    int parent = profile.stacks().parent(stack);
    return parent == StackTable.EMPTY || !topOf(parent).isManaged()
        ? ""
        : FrameNames.routine(topOf(parent), options);
  }

  private Frame topOf(int stack) {
    return profile.frames().get(profile.stacks().frame(stack));
  }
}
