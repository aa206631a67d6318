package dev.jfathom.hotspot.thread;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.walk.HeldThreadHook;
import dev.jfathom.core.walk.SavedData;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.hotspot.continuation.SavedTags;
import org.jspecify.annotations.Nullable;

/** Adds the name of a suspended platform thread to its snapshot, after another hook has run. */
public final class NameSaver implements HeldThreadHook {
  /** Threads share the entries by their ids. One that has lost its entry is read anew. */
  private static final int ENTRIES = 256;

  private static final class Entry {
    final int threadId;
    final ThreadName name = new ThreadName();
    int misses;

    Entry(int threadId) {
      this.threadId = threadId;
    }
  }

  private final Memory memory;
  private final JavaThreads threads;
  private final @Nullable HeldThreadHook first;
  private final @Nullable Entry[] entries = new Entry[ENTRIES];
  private ThreadName name = new ThreadName();

  /** The memory and the threads must be its own. */
  public NameSaver(Memory memory, JavaThreads threads, @Nullable HeldThreadHook first) {
    this.memory = memory;
    this.threads = threads;
    this.first = first;
  }

  /** Null if the snapshot has no name. */
  public static @Nullable String nameIn(StackSnapshot snapshot) {
    SavedData saved = snapshot.saved();
    int latin = saved.first(SavedTags.LATIN_PLATFORM_NAME);
    int record = latin != SavedData.NONE ? latin : saved.first(SavedTags.WIDE_PLATFORM_NAME);
    return record == SavedData.NONE
        ? null
        : new String(
            saved.bytes(), record, saved.length(record), record == latin ? ISO_8859_1 : UTF_16LE);
  }

  @Override
  public void beforeHold(int threadId) {
    if (first != null) {
      first.beforeHold(threadId);
    }
    Entry entry = entries[Math.floorMod(threadId, ENTRIES)];
    if (entry == null || entry.threadId != threadId) {
      entry = new Entry(threadId);
      entries[Math.floorMod(threadId, ENTRIES)] = entry;
    }
    name = entry.name;
    // A thread of the collector is never found, so it is looked for ever more rarely.
    if (Integer.bitCount(entry.misses) <= 1) {
      threads.targetAdvanced();
      threads.nameOf(threadId, name);
    }
    entry.misses = name.text == null ? entry.misses + 1 : 0;
  }

  @Override
  public void whileHeld(StackSnapshot snapshot) {
    if (first != null) {
      first.whileHeld(snapshot);
    }
    if (name.text != null && threads.isUnchanged(name)) {
      int tag = name.isWide ? SavedTags.WIDE_PLATFORM_NAME : SavedTags.LATIN_PLATFORM_NAME;
      snapshot.saved().add(tag, memory, name.addresses[ThreadName.RANGES - 1], name.characterBytes);
    }
  }
}
