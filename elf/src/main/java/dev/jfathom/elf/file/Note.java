package dev.jfathom.elf.file;

/**
 * An entry of a segment of notes.
 *
 * @param position of the content, from the start of the segment
 */
public record Note(ByteRange owner, int type, long position, ByteRange content) {
  /** Reads a note, and leaves the reader at the next one. */
  public static Note read(ByteReader in) {
    long ownerSize = in.u32();
    long size = in.u32();
    int type = (int) in.u32();
    Note note = new Note(in.take(padded(ownerSize)), type, in.position(), in.take(size));
    in.skip(padded(size) - size);
    return note;
  }

  private static long padded(long size) {
    return Math.ceilDiv(size, Integer.BYTES) * Integer.BYTES;
  }
}
