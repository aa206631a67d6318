package dev.jfathom.core.runtime;

import com.carrotsearch.hppc.procedures.IntLongProcedure;
import com.carrotsearch.hppc.procedures.LongLongProcedure;
import org.jspecify.annotations.Nullable;

/** What a runtime knows of its allocations. Thread ids are those of its own pid namespace. */
public interface RuntimeAllocations {
  long UNKNOWN = -1;

  /**
   * Drops cached data, because the target has run: counts have grown, and classes may be replaced.
   */
  void targetAdvanced();

  /** Whether threads allocate from buffers of their own (TLABs). */
  boolean usesTlabs();

  /** As in the program's source; null if there is no class at the address. */
  @Nullable String className(long type);

  /** The bytes that a thread has allocated in its life, or {@link #UNKNOWN}. */
  long bytesOf(int threadId);

  /** Gives the id and the bytes of each thread whose count can be read. */
  void forEachThread(IntLongProcedure action);

  /** The bytes of all threads that have ended, or {@link #UNKNOWN}. */
  long bytesOfEndedThreads();

  /**
   * Gives the class and the size of each object in a TLAB that its thread has retired.
   *
   * @param opening the call that opened the TLAB
   * @return false if the memory has been reused since, so that the objects given are not valid
   */
  boolean readTlab(AllocationFunctions.Call opening, LongLongProcedure objects);
}
