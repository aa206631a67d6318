package dev.jfathom.hotspot;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.profile.Activity;
import dev.jfathom.core.runtime.AddressSpace;
import dev.jfathom.core.runtime.AllocationFunctions;
import dev.jfathom.core.runtime.Detection;
import dev.jfathom.core.runtime.Launcher;
import dev.jfathom.core.runtime.RuntimeProvider;
import dev.jfathom.hotspot.alloc.SlowPaths;
import dev.jfathom.hotspot.launcher.JavaLauncher;
import dev.jfathom.hotspot.layout.VmLayout;
import java.util.List;
import java.util.Optional;

/** The provider of HotSpot, which META-INF/services names. */
public final class HotSpot implements RuntimeProvider {
  public static final String LIBRARY = "libjvm.so";

  @Override
  public boolean isLibrary(String fileName) {
    return fileName.equals(LIBRARY);
  }

  @Override
  public Detection detect(AddressSpace process) {
    MemoryReader memory = new MemoryReader(process.memory(), process.architecture().wordSize());
    try {
      Optional<VmLayout> layout = VmLayout.read(memory, process.library());
      return layout.isEmpty()
          ? new Detection.Starting()
          : new Detection.Attached(new HotSpotVm(process, memory, layout.get()));
    } catch (SetupException refusal) {
      return new Detection.Refused(refusal);
    }
  }

  @Override
  public Optional<Launcher> launcher() {
    return Optional.of(new JavaLauncher());
  }

  @Override
  public Optional<AllocationFunctions> allocationFunctions() {
    return Optional.of(new SlowPaths());
  }

  /** Matches the file of the JVM's performance counters. */
  @Override
  public boolean changesWhileRunning(String mappedPath) {
    return mappedPath.contains("/hsperfdata_");
  }

  @Override
  public Activity activityOf(String thread, List<Frame> stack) {
    return VmWork.of(thread, stack);
  }
}
