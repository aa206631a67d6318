package dev.jfathom.hotspot.unwind;

import static dev.jfathom.hotspot.continuation.SavedTags.LINK_WORDS;
import static dev.jfathom.hotspot.unwind.FrameConventions.METHOD_SLOT;
import static dev.jfathom.hotspot.unwind.FrameConventions.SENDER_SP_SLOT;

import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.SavedData;
import dev.jfathom.hotspot.continuation.SavedTags;
import dev.jfathom.hotspot.meta.JavaMethod;
import org.jspecify.annotations.Nullable;

/**
 * Reports the frames in a virtual thread's saved stack chunks. They lie as on a stack, except that
 * an interpreted frame's links are relative, because the chunk can move: the saved fp counts words
 * from its own slot, and the sender's sp and the locals count from fp. Positions here are in words
 * from the start of the saved chunk.
 */
final class FrozenFrames {
  /** The method of Continuation with which every virtual thread begins. */
  private static final String FIRST_METHOD = "enter";

  private static final int NONE = -1;

  private final Sites sites;
  private final FrameTable frames;
  private final int wordSize;
  private SavedData saved = new SavedData();
  private int record;
  private long words;
  private int lastFrame;

  /** The current frame's sp. Its pc and fp are in the two words below. */
  private long sp;

  /** Where a compiled frame begins; an interpreted callee has moved sp below it. */
  private long frameStart;

  FrozenFrames(Sites sites, FrameTable frames, int wordSize) {
    this.sites = sites;
    this.frames = frames;
    this.wordSize = wordSize;
  }

  /** False unless all the frames were saved and could be named. */
  boolean report(Cursor cursor) {
    saved = cursor.snapshot().saved();
    lastFrame = NONE;
    record = saved.first(SavedTags.CHUNK);
    if (record == SavedData.NONE || saved.first(SavedTags.END_OF_CHUNKS) == SavedData.NONE) {
      return false;
    }
    for (; record != SavedData.NONE; record = saved.next(SavedTags.CHUNK, record)) {
      words = saved.length(record) / wordSize;
      sp = LINK_WORDS;
      frameStart = sp;
      while (sp < words) {
        long before = sp;
        if (!step(cursor) || sp <= before || cursor.isAtDepthLimit()) {
          return false;
        }
      }
    }
    // A chain of chunks that was read while it was being moved can seem to end too soon.
    return lastFrame != NONE && frames.get(lastFrame).routine().name().equals(FIRST_METHOD);
  }

  private void report(Cursor cursor, int frameId, long pc) {
    cursor.reportOffStack(frameId, pc);
    lastFrame = frameId;
  }

  private boolean step(Cursor cursor) {
    long pc = cursor.codeAddress(word(sp - 1));
    Site site = sites.at(pc, true);
    if (site instanceof DeoptimizedSite deoptimized) {
      site = deoptimized.original(word(frameStart + deoptimized.originalPcOffset() / wordSize));
    }
    if (site instanceof CallSite compiled) {
      for (int frameId : compiled.frames()) {
        report(cursor, frameId, pc);
      }
      frameStart += Expression.offset(compiled.rule().sp(), 0) / wordSize;
      // The chunk ends with unused space for the outermost frame's link to its caller.
      sp = frameStart >= words - LINK_WORDS ? words : frameStart;
      return true;
    }
    return site instanceof InterpretedSite interpreted && stepInterpreted(interpreted, pc, cursor);
  }

  private boolean stepInterpreted(InterpretedSite site, long pc, Cursor cursor) {
    long fp = sp - LINK_WORDS + word(sp - LINK_WORDS);
    @Nullable JavaMethod method = site.methods().at(word(fp + METHOD_SLOT));
    int index =
        method == null
            ? JavaMethod.NO_BYTECODE
            : method.bytecodeIndexAt(word(fp + site.conventions().bytecodeSlot()));
    if (method == null || index == JavaMethod.NO_BYTECODE) {
      return false;
    }
    report(cursor, method.frameId(site.frames(), FrameKind.INTERPRETED, index), pc);
    boolean isLast = fp + word(fp + site.conventions().localsSlot()) + 1 >= words;
    frameStart = fp + word(fp + SENDER_SP_SLOT);
    sp = isLast ? words : fp + LINK_WORDS;
    return true;
  }

  private long word(long index) {
    return index < 0 || index >= words
        ? 0
        : Bytes.unsigned(saved.bytes(), record + (int) index * wordSize, wordSize);
  }
}
