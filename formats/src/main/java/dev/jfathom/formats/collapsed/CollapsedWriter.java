package dev.jfathom.formats.collapsed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ProfileWriter;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * One line for each stack of the main event: its frames joined by semicolons, a space, and its
 * samples or their weight.
 */
public final class CollapsedWriter implements ProfileWriter {
  private static final int BUFFER_BYTES = 64 * 1024;

  @Override
  public void write(Profile profile, ViewOptions options, OutputStream out) throws IOException {
    View view = View.mergedByName(profile, options);
    byte[][] names = new byte[view.frames().size()][];
    Arrays.setAll(names, frame -> view.name(frame).replace(';', '|').getBytes(UTF_8));

    ByteArrayList lines = new ByteArrayList(2 * BUFFER_BYTES);
    IntArrayList frames = new IntArrayList();
    for (int stack : view.sampledStacks()) {
      view.stacks().readFrames(stack, frames);
      int code = options.reverse() ? framesAboveMarkers(view, frames) : 0;
      for (int index = frames.size() - 1; index >= 0; index--) {
        lines.add(names[frames.get(index < code ? code - 1 - index : index)]);
        lines.add((byte) (index > 0 ? ';' : ' '));
        if (lines.size() >= BUFFER_BYTES) {
          drain(lines, out);
        }
      }
      long amount = options.total() ? view.weight(stack) : view.samples(stack);
      lines.add(Long.toString(amount).getBytes(UTF_8));
      lines.add((byte) '\n');
    }
    drain(lines, out);
    out.flush();
  }

  /**
   * Writes out the collected lines. They are collected in a list because a BufferedOutputStream
   * would take a lock for each name.
   */
  private static void drain(ByteArrayList lines, OutputStream out) throws IOException {
    out.write(lines.buffer, 0, lines.size());
    lines.elementsCount = 0;
  }

  /** The number of innermost frames to reverse. The thread and marker frames stay at the root. */
  private static int framesAboveMarkers(View view, IntArrayList innermostFirst) {
    int count = innermostFirst.size();
    while (count > 0
        && view.frames().get(innermostFirst.get(count - 1)).kind() == FrameKind.MARKER) {
      count--;
    }
    return count;
  }
}
