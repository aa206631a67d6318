package dev.jfathom.process.unwind;

import dev.jfathom.core.memory.KernelPaths;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.hotspot.HotSpotVm;
import dev.jfathom.linux.proc.ProcessFiles;
import java.util.Optional;

/** Tells a JVM's files by their names. */
public final class JvmLibrary {
  private JvmLibrary() {}

  /** Empty also if the process's mappings are not ours to see. */
  public static Optional<Mapping> mappingIn(ProcessFiles process) {
    return process.mappingOf(HotSpotVm.LIBRARY);
  }

  /** Whether this is the file of a JVM's performance counters, which changes while it runs. */
  public static boolean isCounterFile(String mappedPath) {
    return mappedPath.contains("/hsperfdata_");
  }

  public static boolean isAt(String mappedPath) {
    return KernelPaths.fileName(mappedPath).equals(HotSpotVm.LIBRARY);
  }
}
