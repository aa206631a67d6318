package dev.jfathom.recorder.target;

import dev.jfathom.hotspot.HotSpotVm;
import dev.jfathom.linux.proc.ProcessFiles;

/** Tells a JVM's library by its name. */
public final class JvmLibrary {
  private JvmLibrary() {}

  public static boolean isAt(String mappedPath) {
    return ProcessFiles.fileName(mappedPath).equals(HotSpotVm.LIBRARY);
  }
}
