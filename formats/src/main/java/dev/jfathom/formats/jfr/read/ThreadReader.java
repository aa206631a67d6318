package dev.jfathom.formats.jfr.read;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.sorting.IndirectSort;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.formats.jfr.Schema;
import java.util.ArrayList;
import java.util.List;

/** Numbers the threads of one chunk. */
final class ThreadReader {
  private static final int UNSEEN = -1;

  final List<ProfiledThread> threads = new ArrayList<>();

  private final Chunk chunk;
  private final int pid;
  private final LongIntHashMap numbers = new LongIntHashMap();

  /**
   * In a chunk that jfathom wrote, threads are numbered in the order in which they were written.
   */
  ThreadReader(Chunk chunk, int pid) {
    this.chunk = chunk;
    this.pid = pid;
    Type ours = chunk.type(Schema.EXACT_THREAD.typeName);
    if (ours != null) {
      long[] keys = ours.constants.keys().toArray();
      for (int index :
          IndirectSort.mergesort(
              0,
              keys.length,
              (a, b) -> Long.compare(ours.constants.get(keys[a]), ours.constants.get(keys[b])))) {
        numberOf(keys[index]);
      }
    }
  }

  int numberOf(long key) {
    int number = numbers.getOrDefault(key, UNSEEN);
    if (number == UNSEEN) {
      number = threads.size();
      threads.add(read(key));
      numbers.put(key, number);
    }
    return number;
  }

  private ProfiledThread read(long key) {
    Struct thread = chunk.constant(chunk.type(Schema.THREAD.typeName), key);
    if (thread == null) {
      return new ProfiledThread(pid, ProfiledThread.NO_ID, "unknown");
    }
    int tid = thread.integer("osThreadId");
    String name = thread.text("javaName", thread.text("osName"));
    Struct exact = chunk.constant(chunk.type(Schema.EXACT_THREAD.typeName), key);
    if (exact != null) {
      return new ProfiledThread(
          exact.integer("pid"),
          tid,
          exact.exactText("name", name),
          exact.integer("serial"),
          exact.type.has("program") ? exact.exactText("program") : "");
    }
    return thread.type.has("virtual") && thread.number("virtual") != 0
        ? ProfiledThread.virtual(pid, name)
        : new ProfiledThread(pid, tid, name, thread.integer("javaThreadId"));
  }
}
