package dev.jfathom.formats.html;

import dev.jfathom.core.frame.Frame;

/** What one box or row of a page stands for: a routine on any line, in any tier. */
record PageMethod(String name, String library, SourceName source) {
  static PageMethod of(Frame frame, String name) {
    String library = frame.kind().isJava() ? "" : frame.routine().owner();
    return new PageMethod(name, library, SourceName.of(frame));
  }

  void write(PageJson json) {
    json.text("name", name);
    if (!library.isEmpty()) {
      json.text("library", library);
    }
    if (!source.file().isEmpty()) {
      json.text("file", source.file());
    }
  }
}
