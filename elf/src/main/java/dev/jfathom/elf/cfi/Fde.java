package dev.jfathom.elf.cfi;

import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ByteReader;

/** A frame description entry: the instructions for {@code size} bytes of code. */
record Fde(Cie cie, long start, long size, long instructions, long end, Entry.Form form) {
  static Fde read(ByteRange frames, long framesAddress, Entry entry) {
    Cie cie = Cie.read(frames, entry.ciePosition(), entry.form());
    ByteReader in = new ByteReader(frames, entry.body());
    long start = PointerEncoding.address(in, cie.pointerEncoding(), framesAddress);
    long size = PointerEncoding.number(in, cie.pointerEncoding());
    if (cie.hasAugmentationData()) {
      in.skip(in.uleb());
    }
    return new Fde(cie, start, size, in.position(), entry.end(), entry.form());
  }

  boolean covers(long address) {
    return address >= start && address - start < size;
  }
}
