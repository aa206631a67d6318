package dev.jfathom.hotspot.code;

import dev.jfathom.hotspot.cache.CacheGuard;
import org.jspecify.annotations.Nullable;

/**
 * One allocation in the code cache.
 *
 * @param frameBytes with the return address; 0 for a blob that has no one frame size
 * @param nmethod null unless the blob is a compiled method or a native method's wrapper
 */
public record CodeBlob(
    String name,
    long codeStart,
    long codeEnd,
    int frameBytes,
    @Nullable NMethod nmethod,
    CacheGuard guard) {
  static final String COMPILED_METHOD = "nmethod";
  static final String NATIVE_WRAPPER = "native nmethod";
  static final int MAX_NAME_LENGTH = 128;

  public boolean contains(long pc) {
    return pc >= codeStart && pc < codeEnd;
  }

  public boolean isInterpreter() {
    return name.equals("Interpreter");
  }
}
