package dev.jfathom.hotspot.heap;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.walk.SaveCode;
import dev.jfathom.core.walk.SaveCode.Word;

/** Shenandoah, which leaves the address of an object's copy in the header of the original. */
record ForwardingHeaders(MemoryReader memory) implements Relocation {
  @Override
  public long follow(long reference) {
    long copy = MarkWord.forwardee(memory.word(reference));
    return copy == 0 ? reference : copy;
  }

  @Override
  public Word follow(Word reference) {
    SaveCode code = reference.code();
    Word object = code.variable(reference);
    code.when(
        reference.isNot(0),
        () -> {
          Word mark = reference.readWord(0);
          Word copy = mark.and(~MarkWord.TAG_MASK);
          code.when(
              mark.and(MarkWord.TAG_MASK).is(MarkWord.FORWARDED),
              () -> code.when(copy.isNot(0), () -> object.set(copy)));
        });
    return object;
  }
}
