package dev.jfathom.core.runtime;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.profile.Activity;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The runtimes that are on the class path. */
public final class Runtimes {
  private static final List<RuntimeProvider> ALL = load();

  private Runtimes() {}

  public static List<RuntimeProvider> all() {
    return ALL;
  }

  /** The provider whose main library has this file name; null if there is none. */
  public static @Nullable RuntimeProvider withLibrary(String fileName) {
    for (RuntimeProvider provider : ALL) {
      if (provider.isLibrary(fileName)) {
        return provider;
      }
    }
    return null;
  }

  /** The provider that keeps its generated code in a file with this name; null if there is none. */
  public static @Nullable RuntimeProvider withCodeIn(String fileName) {
    for (RuntimeProvider provider : ALL) {
      if (provider.holdsGeneratedCode(fileName)) {
        return provider;
      }
    }
    return null;
  }

  /**
   * Tells a runtime's own work, such as garbage collection, from the program's. See {@link
   * RuntimeProvider#activityOf}.
   */
  public static Activity activityOf(String thread, List<Frame> stack) {
    for (RuntimeProvider provider : ALL) {
      Activity activity = provider.activityOf(thread, stack);
      if (activity != Activity.APPLICATION) {
        return activity;
      }
    }
    return Activity.APPLICATION;
  }

  private static List<RuntimeProvider> load() {
    List<RuntimeProvider> providers = new ArrayList<>();
    for (RuntimeProvider provider :
        ServiceLoader.load(RuntimeProvider.class, RuntimeProvider.class.getClassLoader())) {
      providers.add(provider);
    }
    return List.copyOf(providers);
  }
}
