package dev.jfathom.formats.html;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.view.FrameNames;
import dev.jfathom.core.view.ViewOptions;
import java.util.List;

/** The method that a box or table row shows: a routine, regardless of line and compilation tier. */
record PageMethod(String name, String library, SourceName source, List<String> inlined) {
  static PageMethod of(Frame frame, String name, ViewOptions options) {
    String library = frame.isManaged() ? "" : frame.routine().owner();
    return new PageMethod(
        name, library, SourceName.of(frame), FrameNames.inlinedMethods(frame, options));
  }

  void write(PageJson json) {
    json.text("name", name);
    if (!library.isEmpty()) {
      json.text("library", library);
    }
    if (!source.file().isEmpty()) {
      json.text("file", source.file());
    }
    if (!inlined.isEmpty()) {
      json.texts("inlined", inlined);
    }
  }
}
