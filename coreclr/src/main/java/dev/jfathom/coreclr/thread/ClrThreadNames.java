package dev.jfathom.coreclr.thread;

import dev.jfathom.core.runtime.ThreadNames;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The names that the program has given its threads. */
public final class ClrThreadNames implements ThreadNames {
  private final ThreadList threads;
  private boolean mayRefresh = true;

  public ClrThreadNames(ThreadList threads) {
    this.threads = threads;
  }

  @Override
  public void targetAdvanced() {
    mayRefresh = true;
  }

  @Override
  public Supplier<@Nullable String> readerOf(int threadId) {
    return new Supplier<>() {
      private long string;
      private @Nullable String name;

      @Override
      public @Nullable String get() {
        long now = threads.nameOf(find(threadId));
        if (now != string || name == null) {
          string = now;
          name = threads.text(now);
        }
        return name;
      }
    };
  }

  private long find(int threadId) {
    if (threads.find(threadId) == 0 && mayRefresh) {
      mayRefresh = false;
      threads.refresh();
    }
    return threads.find(threadId);
  }
}
