package dev.jfathom.formats.jfr.read;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.formats.jfr.ChunkHeader;
import dev.jfathom.formats.jfr.Schema;
import dev.jfathom.formats.jfr.Wire;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One chunk of any JFR file, decoded according to its own metadata. Constants are decoded when they
 * are asked for. Any method may throw {@link DamagedChunkException}.
 */
final class Chunk {
  /**
   * Limits the decoding work. A short reference can point to a large constant, so a crafted file
   * could cost time and memory quadratic in its size. In a valid chunk each byte is decoded only a
   * few times.
   */
  private static final int MAX_READS_OF_A_BYTE = 64;

  /**
   * The most entries of a pool for which room is made in advance, since its stated size may be
   * damaged.
   */
  private static final int MAX_TRUSTED_COUNT = 1 << 16;

  final ChunkHeader header;

  private final byte[] content;
  private final Decoder bytes;
  private final LongObjectHashMap<Type> types;
  private final Map<String, Type> typesByName = new HashMap<>();
  private final LongHashSet eventTypes = new LongHashSet();

  /** Decoded strings by position, so that all references to a string share one object. */
  private final IntObjectHashMap<@Nullable String> texts = new IntObjectHashMap<>();

  private long allowance;
  private int lastEventOffset;
  private int eventsOfNoType;

  private interface EventVisitor {
    void visit(long typeId, Decoder fields);
  }

  Chunk(ChunkHeader header, byte[] content) {
    this.header = header;
    this.content = content;
    bytes = new Decoder(content, 0);
    allowance = (long) MAX_READS_OF_A_BYTE * content.length;
    types = MetadataReader.read(bytes.at(header.metadataOffset()));
    for (var type : types.values()) {
      typesByName.put(type.value.name, type.value);
    }
    visitEvents((typeId, fields) -> {
      eventTypes.add(typeId);
      if (typeId == Wire.CONSTANTS_EVENT) {
        findConstants(fields);
      } else if (typeId != Wire.METADATA_EVENT && !types.containsKey(typeId)) {
        eventsOfNoType++;
      }
    });
  }

  @Nullable Type type(String name) {
    return typesByName.get(name);
  }

  /** Events whose type the chunk does not describe, and which are therefore damaged. */
  int eventsOfNoType() {
    return eventsOfNoType;
  }

  /** The offset of the event that was most recently passed to a reader. */
  int lastEventOffset() {
    return lastEventOffset;
  }

  /** The CRC-32C of this many bytes after the header. */
  int checksum(int length) {
    return checksumOf(Range.of(ChunkHeader.BYTES, length));
  }

  int checksumOf(long range) {
    CRC32C checksum = new CRC32C();
    checksum.update(content, Range.start(range), Range.length(range));
    return (int) checksum.getValue();
  }

  /** Appends a range of the chunk's bytes to the list. */
  void copy(long range, ByteArrayList to) {
    to.add(content, Range.start(range), Range.length(range));
  }

  /** Whether a range of the chunk has the same bytes as a range of the list. */
  boolean matches(long range, ByteArrayList list, long rangeInList) {
    int start = Range.start(range);
    int startInList = Range.start(rangeInList);
    return Arrays.equals(
        content,
        start,
        start + Range.length(range),
        list.buffer,
        startInList,
        startInList + Range.length(rangeInList));
  }

  boolean hasEvents(String typeName) {
    Type type = type(typeName);
    return type != null && eventTypes.contains(type.id);
  }

  /** Hands each event to the reader for its type's name, in the order of the file. */
  void readEvents(Map<String, Consumer<Struct>> readers) {
    LongObjectHashMap<Consumer<Decoder>> byId = new LongObjectHashMap<>();
    readers.forEach((name, reader) -> {
      Type type = type(name);
      if (type != null) {
        Struct event = new Struct(this, type);
        byId.put(type.id, fields -> reader.accept(event.read(fields)));
      }
    });
    visitEvents((typeId, fields) -> {
      Consumer<Decoder> reader = byId.get(typeId);
      if (reader != null) {
        reader.accept(fields);
      }
    });
  }

  /** Null if the chunk has no such type or constant. */
  @Nullable Struct constant(@Nullable Type type, long key) {
    int position = type == null ? 0 : Range.start(type.constants.get(key));
    if (type == null || position == 0) {
      return null;
    }
    Decoder in = at(position);
    Struct constant = new Struct(this, type).read(in);
    charge(in.position() - position - in.skippedText());
    return constant;
  }

  /** Counts bytes decoded or copied to resolve a reference, and throws if the limit is exceeded. */
  void charge(int length) {
    allowance -= length;
    if (allowance < 0) {
      throw new DamagedChunkException("its constants are referred to implausibly often");
    }
  }

  Decoder at(long position) {
    return bytes.at(position);
  }

  /** The string at a position. */
  @Nullable String text(long position) {
    Decoder in = at(position);
    if (in.nextByte() != Wire.POOLED_STRING) {
      return inlineText((int) position);
    }
    Type strings = type(Schema.STRING.typeName);
    int pooled = strings == null ? 0 : Range.start(strings.constants.get(in.number()));
    return pooled == 0 ? null : inlineText(pooled);
  }

  private @Nullable String inlineText(int position) {
    if (!texts.containsKey(position)) {
      Decoder in = at(position);
      texts.put(position, in.text());
      charge(in.position() - position);
    }
    return texts.get(position);
  }

  private void visitEvents(EventVisitor visitor) {
    Decoder in = at(ChunkHeader.BYTES);
    while (!in.atEnd()) {
      lastEventOffset = in.position();
      long end = in.position() + in.number();
      visitor.visit(in.number(), in);
      if (in.position() > end) {
        throw new DamagedChunkException("an event is longer than its stated size");
      }
      in.moveTo(end);
    }
  }

  private void findConstants(Decoder in) {
    // Skip the event's time and duration, the offset of the previous constant pool, and flags.
    in.number();
    in.number();
    in.number();
    in.nextByte();
    for (int pools = in.count(); pools > 0; pools--) {
      Type type = types.get(in.number());
      if (type == null) {
        throw new DamagedChunkException("it has constants of an unknown type");
      }
      int count = in.count();
      if (type.constants.isEmpty()) {
        type.constants.ensureCapacity(Math.min(count, MAX_TRUSTED_COUNT));
      }
      for (int left = count; left > 0; left--) {
        long key = in.number();
        int start = in.position();
        in.skip(type);
        type.constants.put(key, Range.of(start, in.position() - start));
      }
    }
  }
}
