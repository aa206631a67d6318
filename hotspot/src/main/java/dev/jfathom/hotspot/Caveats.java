package dev.jfathom.hotspot;

import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.layout.VmLayout;
import java.util.ArrayList;
import java.util.List;

/** What a user should know about how well one VM can be read. */
final class Caveats {
  private Caveats() {}

  static List<String> of(VmLayout layout, JavaHeap heap) {
    int version = layout.javaVersion();
    List<String> caveats = new ArrayList<>();
    if (version > VmLayout.NEWEST_TESTED) {
      caveats.add(
          "HotSpot "
              + version
              + " is untested: jfathom has checked the tables of this JVM, but has only been run"
              + " against releases up to "
              + VmLayout.NEWEST_TESTED
              + ".");
    }
    if (!heap.isReadable()) {
      caveats.add(
          "This JVM does not describe its heap, so locks, Java thread names and the frames of"
              + " virtual threads are unavailable.");
    }
    // The stub list is not exported, so finding it shows whether there is a full symbol table.
    if (layout.code().findStubList() == 0) {
      caveats.add(
          "No symbol table of libjvm.so was found, so most of its functions have no name. Install"
              + " the JDK's debug symbols (such as openjdk-"
              + version
              + "-dbg), or use a build that is not stripped, such as Temurin.");
    }
    return caveats;
  }
}
