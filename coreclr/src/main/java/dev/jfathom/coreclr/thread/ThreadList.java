package dev.jfathom.coreclr.thread;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.jfathom.core.dump.JavaThread;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.coreclr.layout.Layout;
import dev.jfathom.coreclr.type.MethodTables;
import org.jspecify.annotations.Nullable;

/** The runtime's list of its Threads (vm/threads.h), and their managed objects. */
public final class ThreadList {
  private static final int MAX_THREADS = 1 << 16;
  private static final int MAX_NAME_LENGTH = 1024;

  private final MemoryReader memory;
  private final MethodTables types;
  private final long store;
  private final long stringType;
  private final int firstAt;
  private final int linkAt;
  private final int osIdAt;
  private final int handleAt;
  private final int lengthAt;
  private final int charsAt;
  private final IntLongHashMap byOsId = new IntLongHashMap();

  // The class of the managed objects, and the offsets of its fields.
  private long objectType;
  private int nameAt;
  private int idAt;
  private int priorityAt;

  public ThreadList(MemoryReader memory, Layout layout, MethodTables types) {
    this.memory = memory;
    this.types = types;
    store = layout.value("ThreadStore");
    stringType = layout.value("StringMethodTable");
    firstAt = layout.offset("ThreadStore.FirstThreadLink");
    linkAt = layout.offset("Thread.LinkNext");
    osIdAt = layout.offset("Thread.OSId");
    handleAt = layout.offset("Thread.GCHandle");
    lengthAt = layout.offset("String.m_StringLength");
    charsAt = layout.offset("String.m_FirstChar");
  }

  /** Reads the list again. It can change meanwhile, so a thread may be missed. */
  public void refresh() {
    byOsId.clear();
    long link = memory.word(memory.word(store) + firstAt);
    for (int i = 0; i < MAX_THREADS && link != 0; i++, link = memory.word(link)) {
      int osId = osIdOf(link - linkAt);
      if (osId > 0) {
        byOsId.put(osId, link - linkAt);
      }
    }
  }

  /** The threads as of the last refresh. */
  public long[] all() {
    return byOsId.values().toArray();
  }

  /** 0 if the thread was not there at the last refresh, or has ended since. */
  long find(int osId) {
    long thread = byOsId.get(osId);
    return thread != 0 && osIdOf(thread) == osId ? thread : 0;
  }

  /** Null if the thread has no managed object, or a collection is moving it. */
  JavaThread.@Nullable ThreadObject objectOf(long thread, boolean isBackground) {
    long object = objectOf(thread);
    return object == 0
        ? null
        : new JavaThread.ThreadObject(
            memory.s32(object + idAt),
            text(memory.word(object + nameAt)),
            isBackground,
            memory.s32(object + priorityAt));
  }

  /** The address of the string with a thread's name; 0 if it has none. */
  long nameOf(long thread) {
    long object = objectOf(thread);
    return object == 0 ? 0 : memory.word(object + nameAt);
  }

  /** Null unless there is a string at the address. */
  @Nullable String text(long string) {
    if (string == 0 || memory.word(string) != memory.word(stringType)) {
      return null;
    }
    int length = Math.clamp(memory.s32(string + lengthAt), 0, MAX_NAME_LENGTH);
    byte[] chars = memory.bytes(string + charsAt, length * Character.BYTES);
    return chars == null ? null : new String(chars, UTF_16LE);
  }

  private int osIdOf(long thread) {
    return memory.s32(thread + osIdAt);
  }

  private long objectOf(long thread) {
    long object = thread == 0 ? 0 : memory.word(memory.word(thread + handleAt));
    long type = memory.word(object);
    if (objectType == 0 && type != 0 && types.nameOf(type).equals("System.Threading.Thread")) {
      nameAt = types.offsetOfField(type, "_name");
      idAt = types.offsetOfField(type, "_managedThreadId");
      priorityAt = types.offsetOfField(type, "_priority");
      objectType =
          Math.min(nameAt, Math.min(idAt, priorityAt)) == MethodTables.NO_FIELD ? -1 : type;
    }
    return type != 0 && type == objectType ? object : 0;
  }
}
