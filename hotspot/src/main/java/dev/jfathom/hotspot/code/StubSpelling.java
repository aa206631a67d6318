package dev.jfathom.hotspot.code;

import java.util.List;

/**
 * Spells the names of stubs and their blobs as JDK 25 does, so that profiles of different releases
 * can be compared. JDK 26 adds a prefix and a suffix to each (stubInfo.cpp), and 27 two suffixes.
 */
final class StubSpelling {
  /** What surrounds a name in a later release, and what surrounds it in 25. */
  private record Form(String prefix, String suffix, String usualPrefix, String usualSuffix) {}

  private static final List<Form> FORMS =
      List.of(
          new Form("Stub Generator ", "_stub", "", ""),
          new Form("Stub Generator ", "_blob", "StubRoutines (", " stubs)"),
          new Form("C2 Runtime ", "_blob", "C2 Runtime ", ""),
          new Form("", "_stub (stub gen)", "", ""),
          new Form("", "_blob (stub gen)", "StubRoutines (", " stubs)"),
          new Form("", "_blob (C2 runtime)", "C2 Runtime ", ""),
          new Form("", " (C1 runtime)", "C1 Runtime ", ""),
          new Form("", " (shared runtime)", "Shared Runtime ", ""));

  private StubSpelling() {}

  static String usual(String name) {
    for (Form form : FORMS) {
      int start = form.prefix().length();
      int end = name.length() - form.suffix().length();
      if (start < end && name.startsWith(form.prefix()) && name.endsWith(form.suffix())) {
        return form.usualPrefix() + name.substring(start, end) + form.usualSuffix();
      }
    }
    return name;
  }
}
