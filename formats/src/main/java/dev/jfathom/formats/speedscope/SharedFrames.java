package dev.jfathom.formats.speedscope;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.view.FrameNames;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.core.JsonGenerator;

/**
 * The frames that all profiles of a file share, one for each name. Speedscope draws a box for each
 * frame, so a method is split by line only if the options put lines in names. Otherwise its frame
 * has its hottest line.
 */
final class SharedFrames {
  private record Entry(int index, Frame hottest) {}

  private final Map<String, Entry> byName = new LinkedHashMap<>();
  private final ViewOptions options;

  SharedFrames(ViewOptions options) {
    this.options = options;
  }

  /** Adds the frames that a detailed view's samples use. */
  void add(View view) {
    StackTable stacks = view.stacks();
    double[] underFrame = view.sumsByFrame(view::weight);
    IntStream.range(1, stacks.size())
        .map(stacks::frame)
        .distinct()
        .boxed()
        .sorted(Comparator.comparingDouble(frame -> -underFrame[frame]))
        .map(view.frames()::get)
        .forEach(frame -> byName.putIfAbsent(name(frame), new Entry(byName.size(), frame)));
  }

  /** The shared index of each frame of a view; -1 for a frame that no sample uses. */
  int[] indexes(View view) {
    return IntStream.range(0, view.frames().size())
        .mapToObj(frame -> byName.get(name(view.frames().get(frame))))
        .mapToInt(entry -> entry == null ? -1 : entry.index())
        .toArray();
  }

  void write(JsonGenerator json) {
    json.writeArrayPropertyStart("frames");
    byName.forEach((name, entry) -> {
      Frame frame = entry.hottest();
      Routine routine = frame.routine();
      String file = frame.isManaged() ? routine.sourceFile() : routine.owner();
      json.writeStartObject();
      json.writeStringProperty("name", name);
      if (!file.isEmpty()) {
        json.writeStringProperty("file", SafeText.of(file));
      }
      if (frame.line() > 0) {
        json.writeNumberProperty("line", frame.line());
      }
      json.writeEndObject();
    });
    json.writeEndArray();
  }

  /**
   * Omits the suffix that marks a class in collapsed stacks, which would split the class in two.
   */
  private String name(Frame frame) {
    return frame.kind().isClass()
        ? FrameNames.routine(frame, options)
        : FrameNames.full(frame, options);
  }
}
