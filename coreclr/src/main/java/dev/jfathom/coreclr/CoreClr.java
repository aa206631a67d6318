package dev.jfathom.coreclr;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.profile.Activity;
import dev.jfathom.core.runtime.AddressSpace;
import dev.jfathom.core.runtime.Detection;
import dev.jfathom.core.runtime.Launcher;
import dev.jfathom.core.runtime.RuntimeProvider;
import dev.jfathom.coreclr.layout.Layout;
import dev.jfathom.coreclr.unwind.ClrUnwinder;
import java.util.List;
import java.util.Optional;

/** The provider of CoreCLR, which META-INF/services names. */
public final class CoreClr implements RuntimeProvider {
  private static final String COMPILER_LIBRARY = "libclrjit.so";

  /** The kernel's names of the threads that do nothing but collect. */
  private static final List<String> COLLECTOR_THREADS = List.of(".NET BGC", ".NET Server GC");

  private static final String COMPILER_THREAD = ".NET Tiered Com";

  @Override
  public boolean isLibrary(String fileName) {
    return fileName.equals("libcoreclr.so");
  }

  @Override
  public boolean holdsGeneratedCode(String fileName) {
    return fileName.equals(ClrUnwinder.CODE_FILE);
  }

  @Override
  public Detection detect(AddressSpace process) {
    MemoryReader memory = new MemoryReader(process.memory(), process.architecture().wordSize());
    try {
      Layout layout = Layout.read(process, memory);
      return Clr.isStarting(memory, layout)
          ? new Detection.Starting()
          : new Detection.Attached(new Clr(process, memory, layout));
    } catch (SetupException refusal) {
      return new Detection.Unsupported(String.valueOf(refusal.getMessage()));
    }
  }

  @Override
  public Optional<Launcher> launcher() {
    return Optional.of(new DotnetLauncher());
  }

  /** A collection on one of the program's threads is not told apart: the library has no symbols. */
  @Override
  public Activity activityOf(String thread, List<Frame> stack) {
    if (COLLECTOR_THREADS.contains(thread)) {
      return Activity.GARBAGE_COLLECTION;
    }
    for (Frame frame : stack) {
      if (frame.routine().owner().equals(COMPILER_LIBRARY)) {
        return Activity.COMPILATION;
      } else if (frame.isManaged()) {
        break;
      }
    }
    return thread.startsWith(COMPILER_THREAD) ? Activity.COMPILATION : Activity.APPLICATION;
  }
}
