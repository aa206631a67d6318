import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;

/**
 * Loads two libraries by turns, runs each for a while and unloads it, so they share an address.
 *
 * <p>Truth: under Plugins.first the only library is FIRST, and under Plugins.second it is SECOND.
 *
 * <p>Usage: java Plugins MILLISECONDS FIRST SECOND, where the libraries are built from plugin.c. It
 * runs until it is killed.
 */
public class Plugins {
  static final MethodHandle ENTER =
      Linker.nativeLinker().downcallHandle(FunctionDescriptor.ofVoid(ValueLayout.JAVA_LONG));

  static void first(Path library, long nanos) throws Throwable {
    run(library, nanos);
  }

  static void second(Path library, long nanos) throws Throwable {
    run(library, nanos);
  }

  static void run(Path library, long nanos) throws Throwable {
    try (Arena loaded = Arena.ofConfined()) {
      ENTER.invokeExact(SymbolLookup.libraryLookup(library, loaded).find("enter").get(), nanos);
    }
  }

  public static void main(String[] args) throws Throwable {
    first(Path.of(args[1]), 0);
    System.out.println("ready");
    long nanos = Long.parseLong(args[0]) * 1_000_000;
    while (true) {
      first(Path.of(args[1]), nanos);
      second(Path.of(args[2]), nanos);
    }
  }
}
