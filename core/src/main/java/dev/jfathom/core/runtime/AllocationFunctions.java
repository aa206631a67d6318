package dev.jfathom.core.runtime;

import dev.jfathom.core.walk.StackSnapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The functions of a runtime's main library that are called when an object does not fit in its
 * thread's allocation buffer (TLAB): one if the thread gets a new TLAB, and one if the object goes
 * outside.
 */
public interface AllocationFunctions {
  /**
   * The arguments of one call.
   *
   * @param type the address of the object's class in the runtime
   * @param object its address; 0 if the runtime does not pass it
   * @param tlabBytes the size of the TLAB that the object opened; 0 if it went outside
   */
  record Call(long type, long object, long objectBytes, long tlabBytes) {
    public boolean isOutsideTlab() {
      return tlabBytes == 0;
    }
  }

  /** What the mangled name of each function starts with. */
  String symbolPrefix();

  /**
   * Picks the functions among the symbols that have the prefix.
   *
   * @throws SetupException with the cause and the cure, if one is missing
   */
  List<String> choose(List<String> symbols);

  boolean isOutsideTlab(String symbol);

  /** For a snapshot at a function's first instruction; null if the arguments make no sense. */
  @Nullable Call read(String symbol, StackSnapshot snapshot);
}
