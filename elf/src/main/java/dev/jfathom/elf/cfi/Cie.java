package dev.jfathom.elf.cfi;

import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ByteReader;
import dev.jfathom.elf.file.MalformedElfException;
import java.util.Set;

/** A common information entry: what the functions of one compilation share. */
record Cie(
    long codeAlignment,
    long dataAlignment,
    long returnColumn,
    int pointerEncoding,
    boolean hasAugmentationData,
    boolean signalFrame,
    long instructions,
    long end) {
  private static final int MAX_AUGMENTATION = 16;
  private static final Set<Integer> VERSIONS = Set.of(1, 3, 4);

  static Cie read(ByteRange frames, long position, Entry.Form form) {
    Entry entry = Entry.read(frames, position, form);
    ByteReader in = new ByteReader(frames, entry.body());
    int version = in.u8();
    String augmentation = frames.string(in.position(), MAX_AUGMENTATION);
    boolean hasData = augmentation.startsWith("z");
    if (!entry.isCie() || !VERSIONS.contains(version) || !(hasData || augmentation.isEmpty())) {
      throw new MalformedElfException("unknown kind of CIE");
    }
    in.skip(augmentation.length() + 1L);
    in.skip(version == 4 ? 2 : 0); // the sizes of an address and of a segment
    long codeAlignment = in.uleb();
    long dataAlignment = in.sleb();
    long returnColumn = version == 1 ? in.u8() : in.uleb();
    ByteRange data = in.take(hasData ? in.uleb() : 0);
    return new Cie(
        codeAlignment,
        dataAlignment,
        returnColumn,
        pointerEncoding(augmentation, new ByteReader(data, 0)),
        hasData,
        augmentation.contains("S"),
        in.position(),
        entry.end());
  }

  private static int pointerEncoding(String augmentation, ByteReader data) {
    for (int i = 0; i < augmentation.length(); i++) {
      switch (augmentation.charAt(i)) {
        case 'R' -> {
          return data.u8();
        }
        case 'L' -> data.skip(1); // how exception tables are pointed at
        case 'P' -> PointerEncoding.number(data, data.u8()); // the personality routine
        default -> {}
      }
    }
    return PointerEncoding.WORD;
  }
}
