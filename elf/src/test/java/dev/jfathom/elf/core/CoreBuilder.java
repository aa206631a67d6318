package dev.jfathom.elf.core;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes x86-64 cores in the kernel's order: headers, notes, memory, and any section header. */
final class CoreBuilder {
  static final int READ = 4;
  static final int CODE = READ | 1;
  static final int DATA = READ | 2;
  static final int SECTION_HEADER_SIZE = 64;

  private static final int HEADER_SIZE = 64;
  private static final int SEGMENT_HEADER_SIZE = 56;
  private static final int PN_XNUM = 0xffff;

  /** The tail is the end of what is dumped; what comes before it is a hole in the file. */
  private record Load(long address, long size, int flags, long dumpedSize, ByteBuffer tail) {}

  private final List<Load> loads = new ArrayList<>();
  private final ByteArrayOutputStream notes = new ByteArrayOutputStream();
  private final List<Long> fileRanges = new ArrayList<>();
  private final StringBuilder filePaths = new StringBuilder();

  CoreBuilder thread(int id, long pc, long sp) {
    return note(1, buffer(336).putInt(32, id).putLong(240, pc).putLong(264, sp));
  }

  CoreBuilder signal(int number, int code, long detail) {
    return note(0x53494749, buffer(128).putInt(0, number).putInt(8, code).putLong(16, detail));
  }

  CoreBuilder memory(long address, long size, int flags, byte[] dumped) {
    loads.add(new Load(address, size, flags, dumped.length, ByteBuffer.wrap(dumped)));
    return this;
  }

  CoreBuilder sparseMemory(long address, long size, byte[] tail) {
    loads.add(new Load(address, size, DATA, size, ByteBuffer.wrap(tail)));
    return this;
  }

  CoreBuilder file(long start, long size, long offset, String path) {
    fileRanges.addAll(List.of(start, start + size, offset));
    filePaths.append(path).append('\0');
    return this;
  }

  Path write(Path path) throws IOException {
    byte[] allNotes = withFileNote();
    int count = loads.size() + 1;
    ByteBuffer head = buffer(HEADER_SIZE + count * SEGMENT_HEADER_SIZE + allNotes.length);
    long position = head.capacity();
    head.position(HEADER_SIZE);
    head.putInt(4).putInt(0).putLong(position - allNotes.length).putLong(0).putLong(0);
    head.putLong(allNotes.length).putLong(0).putLong(4);
    try (FileChannel out = FileChannel.open(path, CREATE, WRITE, TRUNCATE_EXISTING)) {
      for (Load load : loads) {
        head.putInt(1).putInt(load.flags).putLong(position).putLong(load.address).putLong(0);
        head.putLong(load.dumpedSize).putLong(load.size).putLong(1);
        position += load.dumpedSize;
        out.write(load.tail.rewind(), position - load.tail.capacity());
      }
      head.put(allNotes).rewind();
      head.put(new byte[] {0x7f, 'E', 'L', 'F', 2, 1, 1}).position(16);
      head.putShort((short) 4).putShort((short) 62).putInt(1).putLong(0).putLong(HEADER_SIZE);
      head.putLong(count < PN_XNUM ? 0 : position).putInt(0).putShort((short) HEADER_SIZE);
      head.putShort((short) SEGMENT_HEADER_SIZE).putShort((short) Math.min(count, PN_XNUM));
      out.write(head.rewind(), 0);
      if (count >= PN_XNUM) {
        out.write(buffer(SECTION_HEADER_SIZE).putInt(44, count), position);
      }
    }
    return path;
  }

  private byte[] withFileNote() {
    byte[] paths = filePaths.toString().getBytes(UTF_8);
    ByteBuffer note = buffer(Long.BYTES * (2 + fileRanges.size()) + paths.length);
    note.putLong(fileRanges.size() / 3).putLong(1);
    fileRanges.forEach(note::putLong);
    return note(0x46494c45, note.put(paths)).notes.toByteArray();
  }

  private CoreBuilder note(int type, ByteBuffer content) {
    ByteBuffer note = buffer(20 + (content.capacity() + 3) / 4 * 4);
    note.putInt(5).putInt(content.capacity()).putInt(type).put("CORE\0\0\0\0".getBytes(UTF_8));
    byte[] bytes = new byte[note.capacity()];
    note.put(content.rewind()).get(0, bytes);
    notes.writeBytes(bytes);
    return this;
  }

  private static ByteBuffer buffer(int size) {
    return ByteBuffer.allocate(size).order(LITTLE_ENDIAN);
  }
}
