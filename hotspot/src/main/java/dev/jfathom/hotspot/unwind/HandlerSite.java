package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.StopReason;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A pc in a stub that looks for an exception handler. Once it has found one, the handler's address
 * takes the place of the return address, and is not preceded by a call.
 *
 * @param exit where the stub goes when it is done
 */
record HandlerSite(Site beforeLookup, CallerRule exit, LongPredicate isCompiled) implements Site {
  @Override
  public @Nullable StopReason step(Cursor cursor) {
    StopReason reason = beforeLookup.step(cursor);
    if (reason == null || cursor.follow(exit) != null || !isCompiled.test(cursor.caller().pc())) {
      return reason;
    }
    cursor.markCallerInterrupted();
    return null;
  }
}
