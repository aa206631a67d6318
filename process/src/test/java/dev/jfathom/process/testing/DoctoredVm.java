package dev.jfathom.process.testing;

import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.hotspot.HotSpot;
import dev.jfathom.process.unwind.Unwinding;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/**
 * The memory of a 64-bit JDK 25, changed as it is read so that its tables describe another release.
 * The JVM itself is not touched.
 */
public final class DoctoredVm implements Memory {
  /** Where the new names seem to be. No process has memory this low. */
  private static final long NAMES_START = 0x10000;

  private static final int NAMES_SIZE = 4096;
  private static final int MAX_NAME_LENGTH = 100;

  /** The library's strings are no further than this from its tables. */
  private static final long LIBRARY_SIZE = 64 << 20;

  private final Memory real;
  private final MemoryReader reader;
  private final NativeModule library;
  private final long tables;
  private final ByteBuffer names = ByteBuffer.allocate(NAMES_SIZE);
  private final Map<String, Long> newNames = new HashMap<>();
  private final Map<Long, Integer> newInts = new HashMap<>();

  /** The unwinding is one of the same process, and serves to find the library's symbols. */
  public DoctoredVm(Memory real, Unwinding unwinding) {
    this.real = real;
    reader = new MemoryReader(real, Long.BYTES);
    library =
        unwinding.modules().stream()
            .filter(module -> module.fileName().equals(HotSpot.LIBRARY))
            .findAny()
            .orElseThrow();
    tables = variable("Structs");
  }

  /** Makes the changes that the sources of 26 or 27 show. */
  public DoctoredVm asRelease(int release) {
    newInts.put(
        reader.word(field("_vm_major_version") + variable("StructEntryAddressOffset")), release);
    rename("_deopt_handler_offset", "_deopt_handler_entry_offset");
    rename("_deopt_mh_handler_offset", "gone");
    // C2 no longer emits an exception handler. Its offset becomes that of another absent one, -1.
    long offset = variable("StructEntryOffsetOffset");
    newInts.put(
        field("_exception_offset") + offset,
        reader.s32(field("_deopt_mh_handler_offset") + offset));
    for (String stub : new String[] {"call_stub", "jbyte_disjoint_arraycopy"}) {
      rename(stub, release == 26 ? "Stub Generator " + stub + "_stub" : stub + "_stub (stub gen)");
    }
    rename(
        "C2 Runtime multianewarray2",
        release == 26 ? "C2 Runtime multianewarray2_blob" : "multianewarray2_blob (C2 runtime)");
    if (release >= 27) {
      rename("_metadata._klass", "gone");
      rename("_metadata._compressed_klass", "_compressed_klass");
      rename("UseCompressedClassPointers", "gone");
      rename("_stack_locker", "gone");
    }
    return this;
  }

  /** Makes every pointer to the library's string {@code old} point to {@code name} instead. */
  public DoctoredVm rename(String old, String name) {
    newNames.put(old, NAMES_START + names.position());
    names.put(name.getBytes(StandardCharsets.US_ASCII)).put((byte) 0);
    return this;
  }

  public DoctoredVm withSize(String type, int size) {
    newInts.put(entry("Type", "TypeName", type) + variable("TypeEntrySizeOffset"), size);
    return this;
  }

  public DoctoredVm withLongConstant(String name, int value) {
    newInts.put(
        entry("LongConstant", "Name", name) + variable("LongConstantEntryValueOffset"), value);
    return this;
  }

  @Override
  public int read(long address, byte[] into, int offset, int length) {
    if (address >= NAMES_START && address < NAMES_START + NAMES_SIZE) {
      int count = (int) Math.min(length, NAMES_START + NAMES_SIZE - address);
      names.get((int) (address - NAMES_START), into, offset, count);
      return count;
    }
    int count = real.read(address, into, offset, length);
    ByteBuffer bytes = ByteBuffer.wrap(into).slice(offset, count).order(ByteOrder.LITTLE_ENDIAN);
    for (int at = (int) -address & 7; at + Long.BYTES <= count; at += Long.BYTES) {
      long word = bytes.getLong(at);
      if (word > tables - LIBRARY_SIZE && word < tables) {
        bytes.putLong(at, newNames.getOrDefault(reader.string(word, MAX_NAME_LENGTH), word));
      }
    }
    newInts.forEach((at, value) -> {
      if (at >= address && at + Integer.BYTES <= address + count) {
        bytes.putInt((int) (at - address), value);
      }
    });
    return count;
  }

  /** The name must be that of only one field. */
  private long field(String name) {
    return entry("Struct", "FieldName", name);
  }

  private long entry(String table, String column, String name) {
    long nameOffset = variable(table + "Entry" + column + "Offset");
    long stride = variable(table + "EntryArrayStride");
    for (long at = variable(table + "s"); reader.word(at + nameOffset) != 0; at += stride) {
      if (name.equals(reader.string(reader.word(at + nameOffset), MAX_NAME_LENGTH))) {
        return at;
      }
    }
    throw new AssertionError("the VM does not export " + name);
  }

  private long variable(String name) {
    return reader.word(library.addressOf("gHotSpotVM" + name).orElseThrow());
  }
}
