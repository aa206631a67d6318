package dev.jfathom.elf.symbols;

import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ByteReader;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.MalformedElfException;

/** The hash table of {@code .dynsym}: chains of symbol indexes. */
sealed interface SymbolHash {
  long END = 0;

  /** The longest chain that is followed. Linkers size their tables for chains of a few symbols. */
  int MAX_CHAIN = 4096;

  /** The start of the chain for a name that ends with a zero byte. */
  long first(byte[] name);

  long next(long index);

  /** The number of symbols in {@code .dynsym}, which a loaded image records nowhere else. */
  long symbolCount();

  private static long bucket(ByteRange buckets, int hash) {
    int count = buckets.size() / Integer.BYTES;
    return count == 0
        ? END
        : buckets.u32((long) Integer.remainderUnsigned(hash, count) * Integer.BYTES);
  }

  /** {@code .hash}: two counts, the buckets, and each symbol's successor. */
  final class SystemV implements SymbolHash {
    private static final int HEADER_SIZE = 2 * Integer.BYTES;
    private static final int TOP_NIBBLE = 0xf000_0000;

    private final ByteRange buckets;
    private final ByteRange successors;

    SystemV(ElfFile elf, long address) {
      ByteReader header = new ByteReader(elf.at(address, HEADER_SIZE), 0);
      buckets = elf.at(address + HEADER_SIZE, header.u32() * Integer.BYTES);
      successors = elf.at(address + HEADER_SIZE + buckets.size(), header.u32() * Integer.BYTES);
    }

    @Override
    public long first(byte[] name) {
      int hash = 0;
      for (int i = 0; name[i] != 0; i++) {
        hash = (hash << 4) + (name[i] & 0xff);
        hash = (hash ^ ((hash & TOP_NIBBLE) >>> 24)) & ~TOP_NIBBLE;
      }
      return bucket(buckets, hash);
    }

    @Override
    public long next(long index) {
      return successors.u32(index * Integer.BYTES);
    }

    @Override
    public long symbolCount() {
      return successors.size() / Integer.BYTES;
    }
  }

  /**
   * {@code .gnu.hash}: a header, a Bloom filter, the buckets, and each exported symbol's hash. A
   * chain is a run of symbols, and the lowest bit of a hash marks its last.
   */
  final class Gnu implements SymbolHash {
    private static final int HEADER_SIZE = 4 * Integer.BYTES;
    private static final int SEED = 5381;
    private static final int MULTIPLIER = 33;

    private final ElfFile elf;
    private final ByteRange buckets;
    private final long firstExported;
    private final long hashesAddress;

    Gnu(ElfFile elf, long address) {
      this.elf = elf;
      ByteReader header = new ByteReader(elf.at(address, HEADER_SIZE), 0);
      long bucketCount = header.u32();
      firstExported = header.u32();
      long bucketsAddress = address + HEADER_SIZE + header.u32() * elf.wordSize();
      buckets = elf.at(bucketsAddress, bucketCount * Integer.BYTES);
      hashesAddress = bucketsAddress + buckets.size();
    }

    @Override
    public long first(byte[] name) {
      int hash = SEED;
      for (int i = 0; name[i] != 0; i++) {
        hash = hash * MULTIPLIER + (name[i] & 0xff);
      }
      return bucket(buckets, hash);
    }

    @Override
    public long next(long index) {
      long address = hashesAddress + (index - firstExported) * Integer.BYTES;
      return (elf.at(address, Integer.BYTES).u32(0) & 1) == 0 ? index + 1 : END;
    }

    @Override
    public long symbolCount() {
      // Chains are stored in the order of their buckets.
      long last = END;
      for (int at = buckets.size() - Integer.BYTES; at >= 0 && last == END; at -= Integer.BYTES) {
        last = buckets.u32(at);
      }
      if (last == END) {
        return firstExported;
      }
      for (long index = last; index < last + MAX_CHAIN; index++) {
        if (next(index) == END) {
          return index + 1;
        }
      }
      throw new MalformedElfException("a hash chain has no end");
    }
  }
}
